"""`mlr site`: the course as a static website."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from mlr_helpers.teach import course
from mlr_helpers.teach.site.output import write_site
from mlr_helpers.teach.site.pages import build_site
lazy from mlr_helpers.teach.book.typesetting import build_book

from .messages import format_diagnostic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default="site", metavar="DIR", help="default: site")
    solutions_help = "leave out the worked solutions, and remove those of an earlier build"
    parser.add_argument("--no-solutions", action="store_true", help=solutions_help)
    private_help = "publish your own values in check_your_homework and your own file in lesson 9"
    parser.add_argument("--include-private", action="store_true", help=private_help)
    book_help = "leave out the PDF, which is built if the extra `book` is installed"
    parser.add_argument("--no-book", action="store_true", help=book_help)


def run_command(arguments: argparse.Namespace) -> None:
    directory = course.find_local_course() or course.NOTEBOOK_DIRECTORY
    options = directory, not arguments.no_solutions, arguments.include_private
    has_book = not arguments.no_book and all(map(find_spec, ["pypandoc", "typst"]))
    # The site repeats the book's warnings.
    site = build_site(*options, book=build_book(*options)[0] if has_book else None)
    write_site(site.files, arguments.out)
    for warning in site.warnings:
        print(f"mlr: {format_diagnostic(warning)}", file=sys.stderr)
    print(f"Built the site from {directory.resolve()}. Open {arguments.out / 'index.html'}")
