"""The glossary, read from the table in the start page's section of that name."""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from bs4 import Tag


class Entry(NamedTuple):
    """A row of the table. `details` are its other cells, such as synonyms, with their headers."""

    term: Tag
    meaning: Tag
    details: list[tuple[str, Tag]]

    def list_names(self) -> list[str]:
        """Return the term and its synonyms as plain text. A cell with a link is no synonym."""
        cells = [self.term, *(cell for _, cell in self.details if not cell.a)]
        names = (name for cell in cells for name in re.split(r"[,;] | \(.*?\)", cell.text))
        return [name.strip(' "') for name in names if name.strip()]


def read_glossary(start_page: list[Tag]) -> tuple[list[Tag], list[Entry]]:
    """Return the blocks of the section "Glossary", with its heading, and the entries in them."""
    blocks = dropwhile(lambda block: (block.name, block.text) != ("h2", "Glossary"), start_page)
    section = [*filter(None, [next(blocks, None)]), *takewhile(lambda b: b.name != "h2", blocks)]
    entries = []
    for block in section:
        labels = [header.get_text() for header in block.select("thead th")][1:]
        rows = [row.find_all("td") for row in block.select("tbody > tr")]
        # The column with the most text has the meanings. The others have synonyms or lessons.
        lengths = [sum(len(cell.text) for cell in column) for column in zip(*rows, strict=False)]
        for term, *cells in rows if labels else []:
            pairs = list(zip(labels, cells, strict=False))
            _, meaning = pairs.pop(lengths[1:].index(max(lengths[1:])))
            entries.append(Entry(term, meaning, [pair for pair in pairs if pair[1].text.strip()]))
    return section, entries
