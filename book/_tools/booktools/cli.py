"""The ``booktools`` command line.

Each handler imports its own module, so that ``--help`` needs no project and only
``export-pdf`` and ``make-exam`` need Playwright.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MAX_COUNT = 500
BUILD_SETTINGS = """\
environment variables:
  SOLUTIONS=yes|no   include solutions and answer keys (default: yes)
  OFFLINE=yes|no     copy Pyodide and the data into the site (default: no)
  BOOK_OUT           parent directory of _build (default: .)
  REPOSITORY_URL     add the repository and Binder buttons
  REPOSITORY_BRANCH  branch that Binder opens (default: main)"""


def run_build(arguments: argparse.Namespace) -> None:
    from booktools import build

    build.main()


def run_record(arguments: argparse.Namespace) -> None:
    from booktools.recording import recorder

    recorder.main(arguments.prefix)


def run_export_pdf(arguments: argparse.Namespace) -> None:
    from booktools.config import get_build_directory
    from booktools.export import pdf

    pdf.export_pdf(arguments.directory or get_build_directory())


def run_copy_notebooks(arguments: argparse.Namespace) -> None:
    from booktools.config import ROOT
    from booktools.export import student_copies

    student_copies.main(arguments.directory or ROOT / "my-notebooks")


def run_pin_pyodide(arguments: argparse.Namespace) -> None:
    from booktools import runtime

    runtime.write_pin(arguments.version)


@contextmanager
def exit_on_input_error(output_directory: Path) -> Iterator[None]:
    """Check `output_directory`, and report a bad argument with no traceback."""
    from sphinx.errors import SphinxError

    from booktools.export.output_files import check_is_unpublished

    try:
        check_is_unpublished(output_directory)
        yield
    except (ValueError, OSError, SphinxError) as error:
        sys.exit(f"booktools: error: {error}")


def run_export_questions(arguments: argparse.Namespace) -> None:
    from booktools.export.question_banks import export_questions
    from booktools.problem_sets.selection import CHAPTERS, parse_chapters

    chapters = arguments.chapters
    with exit_on_input_error(arguments.output_directory):
        export_questions(
            arguments.output_directory,
            seed=arguments.seed,
            variant_count=arguments.variants,
            chapters=CHAPTERS if chapters is None else parse_chapters(chapters),
        )


def run_make_exam(arguments: argparse.Namespace) -> None:
    from booktools.export.exam import make_exam
    from booktools.problem_sets.selection import parse_chapters

    with exit_on_input_error(arguments.output_directory):
        make_exam(
            arguments.output_directory,
            seed=arguments.seed,
            version_count=arguments.versions,
            chapters=parse_chapters(arguments.chapters),
            question_count=arguments.questions,
        )


def run_grade(arguments: argparse.Namespace) -> None:
    from booktools.grading.command import grade_directory
    from booktools.questions import load_outlines

    with exit_on_input_error(arguments.output_directory):
        grade_directory(
            arguments.directory,
            arguments.output_directory,
            load_outlines(),
            arguments.chapters,
        )


def parse_count(text: str) -> int:
    """Return `text` as an integer from 1 to MAX_COUNT."""
    if not (text.isdecimal() and 1 <= int(text) <= MAX_COUNT):
        raise argparse.ArgumentTypeError(
            f"must be a whole number from 1 to {MAX_COUNT}; got {text!r}"
        )
    return int(text)


def parse_seed(text: str) -> str:
    """Return `text`, which must not be blank, as an unset shell variable is."""
    if not text.strip():
        raise argparse.ArgumentTypeError("must not be blank")
    return text


def add_instructor_commands(
    commands: argparse._SubParsersAction[argparse.ArgumentParser],
) -> None:
    """Add the commands that write under ``instructor/`` by default."""
    grade = commands.add_parser("grade", help="mark students' saved files")
    grade.add_argument("directory", type=Path, help="contains the saved .json files")
    grade.add_argument("--chapters", help="the pages to mark, as in 1-5,7,review-1")
    grade.set_defaults(handler=run_grade)

    questions = commands.add_parser(
        "export-questions", help="write question banks as Moodle XML and QTI"
    )
    questions.add_argument(
        "--variants",
        type=parse_count,
        default=20,
        help="questions from each generator (default: %(default)s)",
    )
    questions.add_argument("--chapters", help="as in 1-5 or 3,6-8 (default: all)")
    questions.set_defaults(handler=run_export_questions)

    exam = commands.add_parser(
        "make-exam", help="print versions of an exam paper, and their keys"
    )
    exam.add_argument("--chapters", required=True, help="as in 1-5 or 3,6-8")
    exam.add_argument(
        "--versions",
        type=parse_count,
        default=2,
        help="papers with different numbers (default: %(default)s)",
    )
    exam.add_argument(
        "--questions",
        type=parse_count,
        help="questions on a paper (default: 12, or one from each generator if fewer)",
    )
    exam.set_defaults(handler=run_make_exam)

    for parser in (questions, exam):
        parser.add_argument(
            "--seed",
            type=parse_seed,
            required=True,
            help="any text; whoever knows or guesses it can reproduce the keys",
        )
    for name, parser in {"grades": grade, "questions": questions, "exam": exam}.items():
        parser.add_argument(
            "--output-directory",
            type=Path,
            default=Path("instructor", name),
            help="destination (default: %(default)s)",
        )


def create_parser() -> argparse.ArgumentParser:
    """Return the argument parser. Each subcommand sets `handler`."""
    parser = argparse.ArgumentParser(
        prog="booktools",
        description="Build, record and export the book in the working directory.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    build = commands.add_parser(
        "build",
        help="build the site into _build/html",
        epilog=BUILD_SETTINGS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    build.set_defaults(handler=run_build)

    record = commands.add_parser("record", help="run the pages into tests/recorded")
    record.add_argument(
        "prefix",
        nargs="?",
        default="",
        help="file name prefix, as in 05 (default: all)",
    )
    record.set_defaults(handler=run_record)

    export_pdf = commands.add_parser("export-pdf", help="print the built site to PDF")
    export_pdf.add_argument(
        "directory",
        nargs="?",
        type=Path,
        help="contains html/ and receives book.pdf (default: $BOOK_OUT/_build)",
    )
    export_pdf.set_defaults(handler=run_export_pdf)

    copy_notebooks = commands.add_parser(
        "copy-notebooks", help="copy the chapters as notebooks, overwriting none"
    )
    copy_notebooks.add_argument(
        "directory", nargs="?", type=Path, help="destination (default: my-notebooks)"
    )
    copy_notebooks.set_defaults(handler=run_copy_notebooks)

    pin_pyodide = commands.add_parser("pin-pyodide", help="pin a release of Pyodide")
    pin_pyodide.add_argument("version", help="the release, as in 0.27.7")
    pin_pyodide.set_defaults(handler=run_pin_pyodide)

    add_instructor_commands(commands)
    return parser


def main() -> None:
    """Run the subcommand that ``sys.argv`` names."""
    arguments = create_parser().parse_args()
    # JupyterLab installs this module, and jsonschema would spend seconds importing it.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    os.environ.pop("MPLBACKEND", None)  # Matplotlib's import fails on an unknown one
    arguments.handler(arguments)
