"""One HTML file from a notebook: its slides, with reveal.js and the fonts embedded."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO
from pathlib import Path

from fontTools.ttLib import TTFont
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from mlr_helpers.errors import DataError, Diagnostic, FileFormatError, Location
from mlr_helpers.rendering.assets import AssetInliner
from mlr_helpers.rendering.markdown import create_math_converter
from mlr_helpers.rendering.math_font import build_math_stylesheet
from mlr_helpers.rendering.outputs import find_unsupported_mime_type, has_image
from mlr_helpers.rendering.resources import encode_data_uri, find_package_directory
from mlr_helpers.rendering.templates import render_template
from mlr_helpers.rendering.views import activate_views, build_view_script
from mlr_helpers.teach.notebooks import (
    get_slide_type,
    get_tags,
    is_unexecuted,
    make_unexecuted_warning,
    read_notebook,
)

from .outline import Outline, render_cell

SIGNATURE = '<meta name="generator" content="mlr slides">'
FONT_FILES = {
    "normal": "files/SourceSans3[wght].ttf",
    "italic": "files/SourceSans3-Italic[wght].ttf",
}


@dataclass
class Deck:
    html: str
    warnings: list[Diagnostic]


def build_deck(
    path: Path,
    deck_names: Mapping[Path, str] | None = None,
    notebook: NotebookNode | None = None,
    lesson_url: str = "",
) -> Deck:
    """Return the deck of `notebook`, by default the one at `path`.

    It may link to the decks in `deck_names`, and back to the page at `lesson_url`.
    """
    reveal_directory = find_package_directory("sphinx_revealjs") / "_static" / "revealjs"
    font_directory = find_package_directory("fontpkg_source_sans_3")
    inliner = AssetInliner(path.parent, deck_names or {})
    outline, warnings = build_outline(notebook or read_notebook(path), path, inliner)
    blocks = (block for slide in outline.slides for block in slide.blocks)
    title = next((block.text for block in blocks if block.name == "h1"), path.stem)
    slides_html = render_template("teach/slides/slides.html", outline=outline, title=title)
    html = render_template(
        "teach/slides/deck.html",
        signature=SIGNATURE,
        title=title,
        lesson_url=lesson_url,
        slides_html=slides_html,
        math_stylesheet=build_math_stylesheet(slides_html),
        view_script=build_view_script(slides_html),
        code_rules=HtmlFormatter(style="xcode").get_token_style_defs(".code"),
        # By pattern, because reveal.js 5 and 6 keep their plugins in different directories.
        read_asset=lambda pattern: next(reveal_directory.glob(pattern)).read_text(encoding="utf-8"),
        font_uris={style: encode_font(font_directory / name) for style, name in FONT_FILES.items()},
        font_license=(font_directory / "LICENSE").read_text(encoding="utf-8"),
    )
    return Deck(html, warnings)


@cache
def encode_font(path: Path) -> str:
    """Return a data URI of the font at `path`, compressed as WOFF."""
    with TTFont(path, recalcTimestamp=False) as font:
        font.flavor = "woff"
        font.save(buffer := BytesIO())
    return encode_data_uri("font/woff", buffer.getvalue())


def build_outline(
    notebook: NotebookNode, path: Path, inliner: AssetInliner
) -> tuple[Outline, list[Diagnostic]]:
    """Return the slides of `notebook`, which is from `path`, and warnings about what they lack."""
    location, unexecuted_numbers, warnings = Location(str(path), unit="cell"), [], []
    try:
        outline = Outline(notebook)
        markdown = "\n\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
        converter = create_math_converter(markdown)
        for number, cell in enumerate(notebook.cells, start=1):
            if get_slide_type(cell) == "skip":
                continue
            location = replace(location, rows=[number])
            for block in (blocks := render_cell(cell, converter)):
                inliner.inline_assets(block, cell)
            activate_views(blocks, cell)
            outline.add_cell(cell, blocks)
            if cause := describe_unsupported_output(cell):
                warnings.append(Diagnostic("unsupported_output", cause, location))
            if is_unexecuted(cell):
                unexecuted_numbers.append(number)
    except DataError as error:
        error.diagnostic = replace(error.diagnostic, location=location)
        raise
    outline.drop_empty_slide()
    if not outline.slides:
        raise FileFormatError("No cell has anything to show on a slide.", Location(str(path)))
    if unexecuted_numbers:
        warnings.append(make_unexecuted_warning(path, unexecuted_numbers))
    return outline, warnings


def describe_unsupported_output(cell: NotebookNode) -> str | None:
    """Return a warning if a slide cannot show an output of `cell` as JupyterLab does."""
    if "interactive" in get_tags(cell):
        return None
    # The outputs without an image come first, because they are lost altogether.
    for output in sorted(cell.get("outputs", []), key=has_image):
        if mime_type := find_unsupported_mime_type(output):
            cause = f"A deck cannot show this {mime_type} output"
            if has_image(output):
                return f"{cause}, so the slide has its static image."
            return (
                f"{cause}, so it is omitted. Display it as an image, or tag the cell 'interactive'."
            )
    return None


def is_deck(path: Path) -> bool:
    """Return whether `build_deck` generated the file, which may then be overwritten."""
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(200)
