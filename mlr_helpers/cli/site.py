"""`mlr site`: the course as a static website."""

import argparse
import sys
from pathlib import Path

from mlr_helpers.teach import course
from mlr_helpers.teach.site.output import write_site
from mlr_helpers.teach.site.pages import build_site

from .messages import format_diagnostic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default="site", metavar="DIR", help="default: site")
    solutions_help = "leave out the worked solutions, and remove those of an earlier build"
    parser.add_argument("--no-solutions", action="store_true", help=solutions_help)
    private_help = "publish your own values in check_your_homework and your own file in lesson 9"
    parser.add_argument("--include-private", action="store_true", help=private_help)


def run_command(arguments: argparse.Namespace) -> None:
    directory = course.find_local_course() or course.NOTEBOOK_DIRECTORY
    site = build_site(directory, not arguments.no_solutions, arguments.include_private)
    write_site(site.files, arguments.out)
    for warning in site.warnings:
        print(f"mlr: {format_diagnostic(warning)}", file=sys.stderr)
    print(f"Built the site from {directory.resolve()}. Open {arguments.out / 'index.html'}")
