"""Complete names and describe calls, without running any of the reader's code."""

import contextlib
import inspect
import io
import re
import tokenize
from typing import Any

from IPython.core.completer import IPCompleter, provisionalcompleter
from IPython.core.guarded_eval import EvaluationContext, guarded_eval

from .shell import Shell

MAX_COMPLETIONS = 2000
MAX_DESCRIPTION_LENGTH = 400
UNUSED_MATCHERS = [
    *("file_matcher", "magic_matcher", "magic_config_matcher", "magic_color_matcher"),
    *("latex_name_matcher", "unicode_name_matcher", "fwd_unicode_matcher"),
]
# A name, then attributes and subscripts: table["x"].mean
REFERENCE = r"(?<![\w.])[^\W\d]\w*(?:\.\w+|\[[^\[\]]*\])*"
CALLEE = re.compile(rf"{REFERENCE}$")
ATTRIBUTE = re.compile(rf"{REFERENCE}\.\w*$")


def find_completions(
    shell: Shell, names: dict[str, Any], source: str
) -> list[dict[str, str]]:
    """List what could replace the word at the end of `source`."""
    visible_names = {
        name: value
        for name, value in names.items()
        if value is not shell.initial_names.get(name, shell)
    }
    completer = IPCompleter(shell, visible_names, {}, use_jedi=False)
    completer.disable_matchers = [f"IPCompleter.{name}" for name in UNUSED_MATCHERS]
    completer.custom_completers = shell.Completer.custom_completers  # for imports
    line = source.rpartition("\n")[2]
    if not re.match(r"\s*(import|from)\b", line) and (match := ATTRIBUTE.search(line)):
        source = match[0]  # IPython 8 misreads an attribute in a longer expression
    with provisionalcompleter():
        completions = list(completer.completions(source, len(source)))
    # IPython replaces a span of its own choice. The editor replaces the last word.
    offset = len(re.sub(r"\w+\Z", "", source))
    words = {
        (source[: each.start] + each.text)[offset:]: each.type or ""
        for each in completions
    }
    return [
        {"word": word, "type": "" if kind.startswith("<") else kind}
        for word, kind in words.items()
        if word and (source[offset:].startswith("_") or not word.startswith("_"))
    ][:MAX_COMPLETIONS]


def describe_call(names: dict[str, Any], source: str) -> dict[str, str]:
    """Return the signature and summary of the call that is open at `source`'s end."""
    callee = _find_open_callee(source)
    context = EvaluationContext(locals=names, globals={}, evaluation="limited")
    try:
        function = guarded_eval(callee, context)
    except Exception:  # an unknown name, or an expression with side effects
        return {}
    if not callable(function):
        return {}
    paragraphs = [*(inspect.getdoc(function) or "").split("\n\n"), ""]
    name = callee.rpartition(".")[2]
    # A compiled function has its signature as the first paragraph of its docstring.
    signature = paragraphs.pop(0) if paragraphs[0].startswith(f"{name}(") else ""
    with contextlib.suppress(TypeError, ValueError):
        signature = signature or name + _format_parameters(function)
    return {
        key: " ".join(text.split())[:MAX_DESCRIPTION_LENGTH]
        for key, text in [("signature", signature or name), ("summary", paragraphs[0])]
    }


def _find_open_callee(source: str) -> str:
    """Return the expression before the innermost unclosed call, or ""."""
    callees = []  # one for each open bracket
    # The tokenizer raises at the end of an incomplete statement.
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type != tokenize.OP:
                continue
            if token.string in "([{":
                match = CALLEE.search(token.line[: token.start[1]])
                callees.append(match[0] if match and token.string == "(" else "")
            elif token.string in ")]}":
                del callees[-1:]
    return next(filter(None, reversed(callees)), "")


def _format_parameters(function: Any) -> str:
    """Format the parameters of `function` without their type annotations."""
    parameters = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters]
    return str(inspect.Signature(plain))
