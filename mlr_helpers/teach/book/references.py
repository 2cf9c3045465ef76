"""Labels, cross-references and index marks for the book's chapters."""

import posixpath
import re
from collections.abc import Mapping
from html import escape
from unicodedata import normalize
from urllib.parse import unquote

from bs4 import Tag

from mlr_helpers.rendering.sanitizer import REMOTE_PREFIXES
from mlr_helpers.teach.site.blocks import create_slug
from mlr_helpers.teach.site.glossary import Entry
from mlr_helpers.teach.site.private_work import HOMEWORK_NOTEBOOK
from mlr_helpers.teach.slides.outline import HEADINGS

HEADING_SELECTOR = ", ".join(HEADINGS)
# An acronym or words, but not the text of a formula, such as "Sxx".
INDEXABLE_NAME = re.compile(r"[A-Z]{2,}|[A-Za-z][A-Za-z–'’ -]{3,}")


def create_label(page_name: str, anchor: str = "") -> str:
    """Return an ASCII label for a chapter, or for a heading in it."""
    slug = create_slug(normalize("NFKC", f"{page_name} {anchor}"))
    return "ref-" + slug.encode("punycode").decode().removesuffix("-")


def resolve_references(chapters: Mapping[str, Tag]) -> None:
    """Label each heading, and point each link at its label. A link to nothing becomes text."""
    labels: set[str] = set()
    for name, chapter in chapters.items():
        for element in chapter.select(f"[id]:not({HEADING_SELECTOR})"):
            del element["id"]
        for index, heading in enumerate(chapter.select(HEADING_SELECTOR)):
            label = create_label(name, str(heading.get("id", heading.text)) if index else "")
            while label in labels:
                label += "-2"
            heading["id"] = label
            labels.add(label)
    for name, chapter in chapters.items():
        for link in chapter.select("a"):
            if (url := str(link.get("href", ""))).startswith(REMOTE_PREFIXES):
                continue
            path, _, anchor = map(unquote, url.partition("#"))
            path = (
                posixpath.normpath(posixpath.join(posixpath.dirname(name), path)) if path else name
            )
            page_name = posixpath.splitext(path)[0]
            candidates = [create_label(page_name, anchor), create_label(page_name)]
            if anchor == "glossary":
                candidates.insert(0, create_label("glossary"))
            if label := next((label for label in candidates if label in labels), ""):
                link["href"] = f"#{label}"
            elif page_name == posixpath.splitext(HOMEWORK_NOTEBOOK)[0]:
                link.name, link.attrs = "em", {}
                link.insert_after(" (a notebook)")
            else:
                link.unwrap()


def normalize_term(text: str) -> str:
    """Return the words of `text` in the singular, between spaces, without a heading's fillers."""
    words = re.findall(
        r"\w+", normalize("NFKC", text).casefold().replace("’s", "").replace("'s", "")
    )
    words = [word.removesuffix("s") for word in words if word not in ("the", "optional")]
    return f" {' '.join(words)} "


def mark_index_terms(chapters: Mapping[str, Tag], entries: list[Entry]) -> None:
    """Mark where each glossary entry is in bold or in a heading, or else its first mention."""
    texts = [chapter for name, chapter in chapters.items() if "/" not in name][1:-1]
    emphasized, paragraphs = (
        [
            (element, normalize_term(element.text))
            for text in texts
            for element in text.select(selector)
        ]
        for selector in ("strong, h2, h3", "p, li, td")
    )
    for number, entry in enumerate(entries):
        names = [name for name in map(normalize_term, entry.list_names()) if len(name) > 4]
        # One word in a longer heading often has another meaning, as "line" or "normal" has.
        phrases = [name for name in names if len(name.split()) > 1]
        matches = [
            element
            for element, text in emphasized
            if text in names or (element.name != "strong" and any(p in text for p in phrases))
        ]
        mentions = (element for element, text in paragraphs if any(name in text for name in names))
        for element in matches or filter(None, [next(mentions, None)]):
            mark = Tag(name="span", attrs={"class": "index-mark", "data-entry": str(number)})
            if element.name in ("h2", "h3"):  # a mark inside would be repeated in the contents
                element.insert_after(mark)
            else:
                element.insert(0, mark)


def list_index_lines(entries: list[Entry]) -> list[tuple[str, int]]:
    """Return the HTML of each term and synonym, in alphabetical order, with its entry's number."""
    lines = []
    for number, entry in enumerate(entries):
        term = entry.term.decode_contents()
        lines.append((entry.term.text, term, number))
        for name in entry.list_names():
            is_synonym = normalize_term(name) not in normalize_term(entry.term.text)
            if is_synonym and INDEXABLE_NAME.fullmatch(name):
                lines.append((name, f"{escape(name)}: <em>see</em> {term}", number))
    lines.sort(key=lambda line: normalize("NFKC", line[0]).casefold())
    return [(html, number) for _, html, number in lines]
