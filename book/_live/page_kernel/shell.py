"""IPython, with what it would show sent to the page as small messages."""

import ast
import contextlib
import io
import linecache
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats
from IPython.display import display
from traitlets.config import Config

from .cell import Cell, parse_code
from .patches import PatchLog

Send = Callable[[dict[str, Any]], None]

MIME_TYPES = {"text/html", "image/png", "image/jpeg", "text/plain"}
# What one run may show. Beyond it, only the end of what is printed is kept.
MAX_MESSAGES = 1000
MAX_CHARACTERS = 50_000
MAX_DISPLAYS = 50
MAX_HTML = 5_000_000
TAIL_LENGTH = 1000
REDRAW_INTERVAL = 0.05  # seconds; slower redraws do not count towards the limits

ends_in_semicolon: Callable[[str], bool] = DisplayHook.semicolon_at_end_of_expression

STARTER_GAP = "______"
HINTS: dict[type, str] = {
    ModuleNotFoundError: "The page has NumPy, SciPy, pandas, Matplotlib and companion, "
    "and can install nothing else.",
    FileNotFoundError: "The page cannot see your disk, and keeps no file between "
    'visits. To use a file of your own, choose it again in "Your own data".',
}


class Output:
    """The output of one run, limited so that an endless loop cannot hang the tab."""

    def __init__(self, send: Send) -> None:
        self.send = send
        self.message_count = self.character_count = self.display_count = 0
        self.tail: str | None = None
        self.redraw_time = 0.0

    def write_stream(self, stream: str, text: str) -> None:
        redraws = text.startswith("\r") and "\n" not in text and len(text) < TAIL_LENGTH
        if redraws and time.monotonic() > self.redraw_time + REDRAW_INTERVAL:
            self.redraw_time = time.monotonic()
            self.send({"type": "stream", "name": stream, "text": text})
        elif self.tail is None:
            remaining = MAX_CHARACTERS - self.character_count
            self.send({"type": "stream", "name": stream, "text": text[:remaining]})
            self.message_count += 1
            self.character_count += len(text)
            if len(text) >= remaining or self.message_count >= MAX_MESSAGES:
                self.send_note(
                    "Too much was printed: only the end of the rest is kept."
                )
                self.tail = text[remaining:][-TAIL_LENGTH:]
        else:
            self.tail = (self.tail + text)[-TAIL_LENGTH:]

    def send_display_data(self, data: dict[str, Any], metadata: dict[str, Any]) -> None:
        self.display_count += 1
        if self.display_count <= MAX_DISPLAYS:
            data = {kind: data[kind] for kind in data.keys() & MIME_TYPES}
            if len(data.get("text/html", "")) > MAX_HTML:
                del data["text/html"]
            if len(data.get("text/plain", "")) > MAX_CHARACTERS:
                data["text/plain"] = data["text/plain"][:MAX_CHARACTERS] + "…"
            self.send({"type": "display", "data": data, "metadata": metadata})
        elif self.display_count == MAX_DISPLAYS + 1:
            self.send_note(f"Only the first {MAX_DISPLAYS} results are shown.")

    def clear(self) -> None:
        self.message_count += 1
        if self.message_count < MAX_MESSAGES:
            self.send({"type": "clear"})

    def send_note(self, text: str) -> None:
        self.send({"type": "note", "text": text})

    def send_tail(self) -> None:
        if self.tail:
            self.send({"type": "stream", "name": "stdout", "text": self.tail})
            self.tail = ""


class Stream(io.TextIOBase):
    """Standard output or error, passed on line by line."""

    encoding = "utf-8"

    def __init__(self, name: str, shell: "Shell") -> None:
        self.name, self.shell, self.pending = name, shell, ""

    def write(self, text: str) -> int:
        self.pending += text
        if "\n" in text or "\r" in text or len(self.pending) > TAIL_LENGTH:
            self.flush()
        return len(text)

    def flush(self) -> None:
        text, self.pending = self.pending, ""
        if text:
            self.shell.output.write_stream(self.name, text)


class Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
        shell = Shell.instance()
        shell.flush()
        shell.output.send_display_data(data, metadata or {})

    def clear_output(self, wait: bool = False) -> None:
        Shell.instance().output.clear()


class Shell(InteractiveShell):
    """Executes cells, and formats values and figures as a notebook does."""

    send: Send
    output: Output
    patch_log: PatchLog
    initial_names: dict[str, Any]

    @classmethod
    def start(cls, send: Send) -> "Shell":
        """Create the one shell of this process."""
        config = Config()
        config.HistoryManager.enabled = False
        shell = cls.instance(
            config=config, display_pub_class=Publisher, display_page=True
        )
        shell.send, shell.output, shell.patch_log = send, Output(send), PatchLog()
        overrides = {"input": _refuse_input, "exit": sys.exit, "quit": sys.exit}
        shell.initial_names = shell.user_ns | shell.patch_log.hooks | overrides
        # Loading the backend changes rcParams, so it precedes the first checkpoint.
        shell.enable_matplotlib("inline")  # type: ignore[no-untyped-call]
        # pyplot would draw each figure after the cell, before the backend draws it too.
        plt.uninstall_repl_displayhook()
        select_figure_formats(shell, {"retina"}, bbox_inches="tight")
        return shell

    def enable_gui(self, gui: str | None = None) -> None:
        """Do nothing: the page has no GUI event loop."""

    def send_started(self, cell: Cell) -> None:
        """Tell the page which cell is running."""
        self.send({"type": "running", "title": cell.title})
        self.send({"type": "started", "label": cell.label})

    def show_note(self, text: str) -> None:
        self.send({"type": "note", "text": text})

    def flush(self) -> None:
        sys.stdout.flush()
        sys.stderr.flush()

    def register_sources(self, cells: list[Cell]) -> None:
        """Let tracebacks quote the lines of `cells`."""
        for cell in cells:
            lines = [f"{line}\n" for line in cell.code.split("\n")]
            linecache.cache[cell.filename] = len(cell.code), None, lines, cell.filename

    def execute(self, cell: Cell, *, visible: bool) -> BaseException | None:
        """Run `cell`, send its output if `visible`, and return what it raised."""
        with self._redirect_output(visible=visible):
            try:
                value = self._evaluate(cell)
                if visible and value is not None and not ends_in_semicolon(cell.code):
                    display(value)
            except BaseException as error:
                self.showtraceback()
                return error
        return None

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Show the current exception. IPython calls this if a formatter raises."""
        if error := sys.exception():
            self.flush()
            self.output.send_tail()
            self.output.send(format_error(error))

    def _evaluate(self, cell: Cell) -> object:
        """Run `cell`, and return the value of its final expression, if it has one."""
        tree = self.patch_log.visit(parse_code(cell.code, cell.filename))
        final_expression = ast.Expression(ast.Constant(None, lineno=1, col_offset=0))
        if tree.body and isinstance(tree.body[-1], ast.Expr):
            final_expression.body = tree.body.pop().value
        statements = compile(tree, cell.filename, "exec")
        expression = compile(final_expression, cell.filename, "eval")
        exec(statements, self.user_ns)
        return eval(expression, self.user_ns)

    @contextlib.contextmanager
    def _redirect_output(self, *, visible: bool) -> Iterator[None]:
        """Send what is printed, displayed and drawn to the page, or discard it."""
        self.output = Output(self.send if visible else lambda message: None)
        formatter: Any = self.display_formatter
        formatter.active_types = formatter.format_types if visible else []
        streams = sys.stdout, sys.stderr
        redirected = Stream("stdout", self), Stream("stderr", self)
        sys.stdout, sys.stderr = redirected
        try:
            with self.builtin_trap:
                yield
                if visible:
                    self.events.trigger("post_execute")  # displays the figures
        finally:
            for stream in redirected:
                stream.flush()
            self.output.send_tail()
            sys.stdout, sys.stderr = streams
            plt.close("all")


def format_error(error: BaseException) -> dict[str, str]:
    """Return a message with the cells' own frames, and with the full traceback."""
    report = traceback.TracebackException.from_exception(error)
    frames = [f for f in report.stack if "page_kernel" not in f.filename]
    cell_frames = [f for f in frames if re.fullmatch(r"<[A-Z].*>", f.filename)]
    lines = traceback.StackSummary.from_list(cell_frames[:50]).format()
    text = "".join([*lines, *report.format_exception_only()])
    text += "".join(hint for kind, hint in HINTS.items() if isinstance(error, kind))
    if STARTER_GAP in text:
        text += f"Replace each {STARTER_GAP} with your own code."
    report.stack = traceback.StackSummary.from_list(frames)
    full_text = "".join(report.format()) if len(frames) > len(cell_frames) else ""
    return {
        "type": "error",
        "text": _shorten_paths(text)[:MAX_CHARACTERS],
        "full": _shorten_paths(full_text)[-MAX_CHARACTERS:],
    }


def _shorten_paths(text: str) -> str:
    text = re.sub(r'(?m)^  File "<([A-Z].*)>"', r"\1", text)
    return re.sub(r", in <module>|/lib/python[\d.]+/(site-packages/)?", "", text)


def _refuse_input(prompt: str = "") -> str:
    raise OSError("input() cannot ask in the page. Put the value in the code instead.")
