"""Convert the chapters to Typst with pandoc, and compile them to a PDF."""

import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

import pypandoc
import typst
from bs4 import Tag

from mlr_helpers.errors import Diagnostic, FileFormatError
from mlr_helpers.rendering.resources import find_package_directory
from mlr_helpers.rendering.templates import render_template

from .chapters import Manuscript, parse_html
from .references import list_index_lines, mark_index_terms, resolve_references

DIRECTORY = Path(__file__).parent
SIGNATURE = "mlr book"
CHAPTERS_PER_PROCESS = 9  # pandoc is slow to start
PAPER_SIZES = {"a4": "a4", "letter": "us-letter"}
# matplotlib's DejaVu is the font of the vector figures, and has the symbols that the others lack.
FONT_DIRECTORIES = {"fontpkg_source_sans_3": "files", "matplotlib": "mpl-data/fonts/ttf"}


def convert_chapters(chapters: Iterable[Tag]) -> str:
    options = ["--from=html", "--to=typst-smart", f"--lua-filter={DIRECTORY / 'book.lua'}"]
    command = [pypandoc.get_pandoc_path(), "--sandbox", "--wrap=none", *options]
    html = "".join(map(Tag.decode, chapters)).encode(errors="replace")
    return subprocess.run(command, input=html, capture_output=True, check=True).stdout.decode()


def build_book(
    directory: Path,
    include_solutions: bool = True,
    include_private: bool = False,
    paper: str = "a4",
) -> tuple[bytes, list[Diagnostic]]:
    """Return the PDF of the course in `directory`, and warnings about what it omits."""
    manuscript = Manuscript(directory, include_solutions, include_private)
    chapters, entries = manuscript.chapters, manuscript.glossary
    mark_index_terms(chapters, entries)
    if entries:
        chapters["index"] = parse_html(
            render_template("teach/book/index.html", lines=list_index_lines(entries))
        )
    resolve_references(chapters)
    with ThreadPoolExecutor() as executor:
        batches = batched(chapters.values(), CHAPTERS_PER_PROCESS, strict=False)
        body = "\n".join(executor.map(convert_chapters, batches))
    with TemporaryDirectory() as name:
        source = (DIRECTORY / "book.typ").read_bytes() + body.encode()
        for path, content in (manuscript.files | {"book.typ": source}).items():
            Path(name, path).parent.mkdir(exist_ok=True)
            Path(name, path).write_bytes(content)
        try:
            pdf = typst.compile(
                Path(name, "book.typ"),
                font_paths=[find_package_directory(p) / d for p, d in FONT_DIRECTORIES.items()],
                ignore_system_fonts=True,  # so that every machine breaks the pages alike
                sys_inputs={
                    "title": manuscript.title,
                    "paper": PAPER_SIZES[paper],
                    "signature": SIGNATURE,
                },
            )
        except typst.TypstError as error:
            raise FileFormatError(f"The book cannot be typeset: {error.diagnostic}") from None
    return pdf, manuscript.warnings


def is_book(path: Path) -> bool:
    """Return whether `build_book` generated the file, which may then be overwritten."""
    return f"<pdf:Keywords>{SIGNATURE}<".encode() in path.read_bytes()
