"""The search index: each passage of each page. static/search.js ranks them in the browser.

Sphinx's own search ranks whole pages, and drops the single letters of "t test" and "partial F".
"""

import json
from collections.abc import Iterator, Mapping
from itertools import count

from bs4 import Tag

from mlr_helpers.teach.slides.outline import HEADINGS

from .builder import Page

PASSAGE_TAGS = {"p", "li", "tr", "dd"}
SKIPPED_CLASSES = {"dataframe", "mlr-model", "toolbar", "exercise-panel", "note", "feedback"}


def find_passages(block: Tag) -> Iterator[Tag]:
    """Yield the headings, paragraphs, list items, rows of prose and code in `block`, in order."""
    classes = set(block.get_attribute_list("class"))
    if classes & SKIPPED_CLASSES or block.name in ("thead", "noscript"):
        return
    if block.name in PASSAGE_TAGS or block.name in HEADINGS or "highlight" in classes:
        yield block
    else:
        for child in block.find_all(recursive=False):
            yield from find_passages(child)


def index_page(page: Page, has_tables: bool) -> list[list[object]]:
    """Return [id, heading, text, bold terms, is code] for each passage, which is given the id."""
    passages: list[list[object]] = []
    heading, numbers = "", count(1)
    for element in (*find_passages(block) for block in page.blocks):
        text = " ".join(element.text.split())
        if element.name in HEADINGS:
            heading = text
        elif text and (has_tables or element.name != "tr"):
            # A script may refill an element that has an id, as it does an exercise's question.
            anchor = element if element.get("id") else element.find_parent(id=True) or element
            anchor["id"] = anchor.get("id") or f"p{next(numbers)}"
            terms = [term.text for term in element("strong")]
            passages.append([anchor["id"], heading, text, terms, int(element.name == "div")])
    return passages


def build_search_index(pages: Mapping[str, Page], synonyms: list[list[str]]) -> bytes:
    """Return the index as a script, because a page that is opened from disk cannot fetch JSON.

    Each list of `synonyms` starts with the heading of its entry in the glossary.
    """
    # The start page's long table is indexed once, as the glossary.
    indexed = [
        [name, page.title, index_page(page, name != "index")] for name, page in pages.items()
    ]
    index = json.dumps({"pages": indexed, "synonyms": synonyms}, separators=(",", ":"))
    return f"const SEARCH_INDEX = {index};\n".encode()
