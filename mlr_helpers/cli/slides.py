"""`mlr slides`: one deck for each lesson or notebook."""

import argparse
import sys
from pathlib import Path

from mlr_helpers.errors import InvalidArgumentError
from mlr_helpers.teach import course
from mlr_helpers.teach.slides.page import build_deck, is_deck


def add_arguments(parser: argparse.ArgumentParser) -> None:
    lessons_help = "a number such as 01, or a notebook's path (default: every lesson)"
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help=lessons_help)
    parser.add_argument("--out", type=Path, default="slides", metavar="DIR", help="default: slides")


def run_command(arguments: argparse.Namespace) -> None:
    directory = course.find_local_course() or course.NOTEBOOK_DIRECTORY
    notebooks = [find_notebook(identifier, directory) for identifier in arguments.lessons]
    if not (deck_names := assign_deck_names(notebooks or course.list_deck_notebooks(directory))):
        raise InvalidArgumentError(f"{directory.resolve()} has no lessons. Give a notebook's path.")
    for path in (arguments.out / name for name in deck_names.values()):
        if path.exists() and not is_deck(path):
            raise InvalidArgumentError(
                f"{path} exists and is not a generated deck. Move it, or choose another --out."
            )
    # Build every deck first, so that an error leaves the output directory unchanged.
    decks = {notebook: build_deck(notebook, deck_names) for notebook in deck_names}
    arguments.out.mkdir(parents=True, exist_ok=True)
    for notebook, deck in decks.items():
        path = arguments.out / deck_names[notebook]
        path.write_bytes(deck.html.encode(errors="replace"))
        print(f"{path}, from {notebook}")
        for warning in deck.warnings:
            print(f"mlr: {warning}", file=sys.stderr)


def find_notebook(identifier: str, course_directory: Path) -> Path:
    """Return the notebook that `identifier` names: a path, or a lesson's number or name."""
    if (path := Path(identifier)).is_file() or path.suffix or path.name != identifier:
        return path
    if identifier not in course.DECK_NOTEBOOKS:
        identifier = course.resolve_lesson_name(identifier)
    return course_directory / f"{identifier}.ipynb"


def assign_deck_names(notebooks: list[Path]) -> dict[Path, str]:
    """Return each notebook's deck file name. Names that differ only in case collide on Windows."""
    deck_names = {notebook.resolve(): f"{notebook.stem}.html" for notebook in notebooks}
    notebooks_by_name: dict[str, Path] = {}
    for notebook, name in deck_names.items():
        if (first_notebook := notebooks_by_name.setdefault(name.casefold(), notebook)) != notebook:
            raise InvalidArgumentError(
                f"{first_notebook} and {notebook} would both become {name}. "
                "Rename one, or build them into different directories."
            )
    return deck_names
