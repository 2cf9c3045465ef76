"""The worked steps of a small model, as HTML whose wide formulas shrink to fit a printed page."""

from html import escape

from bs4 import BeautifulSoup, Tag

from mlr_helpers.derivation import derive_model
from mlr_helpers.errors import DataError
from mlr_helpers.regression.model import Model
from mlr_helpers.rendering.markdown import render_markdown

MAX_ROWS = 30
MAX_TERMS = 5


def render_steps(model: Model) -> str:
    """Return the steps as HTML, or "" if `model` is too large for them."""
    if model.n_used > MAX_ROWS or not 0 < len(model.design.terms) <= MAX_TERMS:
        return ""
    try:
        soup = BeautifulSoup(render_markdown(derive_model(model)._repr_markdown_()), "html.parser")
    except DataError as error:  # too many digits for exact arithmetic
        return f"<p>{escape(str(error))}</p>"
    for block in soup.select('math[display="block"], table'):
        style = f"--width: {estimate_width(block):.1f}"
        block.wrap(soup.new_tag("span", attrs={"class": "wide", "style": style}))
    return str(soup)


def estimate_width(element: Tag) -> float:
    """Return an upper estimate, in em, of the width of a MathML element or a table."""
    if element.name in ("mtable", "table"):
        rows = element.find_all("mtr", recursive=False) or element.find_all("tr")
        cells = [list(map(estimate_width, row.find_all(recursive=False))) for row in rows]
        column_count = max(map(len, cells), default=0)
        return sum(max(r[k] for r in cells if k < len(r)) + 1.2 for k in range(column_count))
    text = "".join(element.find_all(string=True, recursive=False)).strip()
    character_width = {"mo": 1.3, "mi": 0.85, "mn": 0.52}.get(element.name, 0.65)
    widths = list(map(estimate_width, element.find_all(recursive=False)))
    if element.name in ("mfrac", "mover", "munder"):
        return max(widths) + 0.3
    is_padded = element.name in ("mspace", "msqrt")
    return character_width * len(text) + sum(widths) + is_padded
