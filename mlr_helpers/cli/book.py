"""`mlr book`: the course as one PDF."""

import argparse
import sys
from pathlib import Path

from mlr_helpers.errors import InvalidArgumentError
from mlr_helpers.teach import course
from mlr_helpers.teach.book.typesetting import PAPER_SIZES, build_book, is_book

from .messages import format_diagnostic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, default="course.pdf", metavar="FILE", help="default: course.pdf")
    add("--paper", type=str.lower, choices=PAPER_SIZES, default="a4", help="default: a4")
    add("--no-solutions", action="store_true", help="leave out the answers to the exercises")
    add("--include-private", action="store_true", help="print lesson 9 with your own file")


def run_command(arguments: argparse.Namespace) -> None:
    if (path := arguments.out).suffix.lower() != ".pdf":
        raise InvalidArgumentError(f"Give the book a name that ends in .pdf, not {path}.")
    if path.exists() and not is_book(path):
        raise InvalidArgumentError(
            f"{path} exists and is not a generated book. Move it, or choose another --out."
        )
    directory = course.find_local_course() or course.NOTEBOOK_DIRECTORY
    options = not arguments.no_solutions, arguments.include_private, arguments.paper
    pdf, warnings = build_book(directory, *options)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pdf)
    for warning in warnings:
        print(f"mlr: {format_diagnostic(warning)}", file=sys.stderr)
    print(f"{path}, from {directory.resolve()}")
