"""The `mlr` command. Each subcommand's module defines `add_arguments` and `run_command`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
lazy from importlib.metadata import requires, version

from mlr_helpers.errors import DataError

from .messages import format_diagnostic

COMMANDS = {
    "start": "open the course in JupyterLab",
    "fit": "fit a regression to a text table, a workbook or a Stata file",
    "slides": "turn lessons into slide decks that work offline",
    "site": "build the course as a static website",
    "book": "typeset the course as one PDF",
    "question": "list the questions, or write and check one of your own",
    "assign": "write homework for the class, or for each student",
    "grade": "mark a directory or a zip of submitted notebooks",
}
EXTRA_MODULES = {
    *("docutils", "fontpkg_source_sans_3", "furo", "pooch"),
    *("sphinx", "sphinx_revealjs", "tqdm", "pypandoc", "typst"),
}


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Parse `argv`, importing only the selected subcommand's module."""
    parser = argparse.ArgumentParser(prog="mlr", description="A course on multiple regression.")
    # Reading the package's metadata would slow every subcommand.
    release = "" if COMMANDS.keys() & argv[:1] else version("mlr-helpers")
    parser.add_argument("--version", action="version", version=f"mlr {release}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, description in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=description, description=description)
        if name in argv[:1]:
            command = import_module(f".{name}", __package__)
            command.add_arguments(subparser)
            subparser.set_defaults(run_command=command.run_command)
    return parser.parse_args(argv)


def format_install_hint(extra: str) -> str:
    """Name the extra's own packages, because the course is on no package index."""
    requirements = (requirement.partition(";") for requirement in requires("mlr-helpers") or [])
    packages = " ".join(f'"{package}"' for package, _, marker in requirements if extra in marker)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"Run: {python} -m pip install {packages}"


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit status. Invalid input prints one message."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a legacy code page lacks characters
    argv = sys.argv[1:] if argv is None else argv
    try:
        arguments = parse_arguments(argv)
        return arguments.run_command(arguments) or 0
    except DataError as error:
        message = "\n".join([format_diagnostic(error.diagnostic), *getattr(error, "__notes__", [])])
    except BrokenPipeError:  # as in `mlr fit ... | head`
        return 1
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ModuleNotFoundError as error:
        if error.name not in EXTRA_MODULES:
            raise
        extra = "book" if argv[0] == "book" else "teach"
        message = f"This command needs the extra mlr-helpers[{extra}]. {format_install_hint(extra)}"
    except KeyboardInterrupt:
        return 130
    print(f"mlr: {message}", file=sys.stderr)
    return 1
