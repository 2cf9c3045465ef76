"""Ask for a guess at each `> question?` of a lesson, and fold its answer."""

from dataclasses import dataclass
from itertools import count, takewhile

from bs4 import Tag
from nbformat import NotebookNode

from mlr_helpers.teach.notebooks import get_slide_type
from mlr_helpers.teach.slides.outline import HEADINGS, SLIDE_START_TYPES

from .blocks import render_component


@dataclass
class Item:
    """A block, and the cell that it is from."""

    block: Tag
    cell: NotebookNode

    @property
    def is_question(self) -> bool:
        is_quote = self.cell.cell_type == "markdown" and self.block.name == "blockquote"
        return is_quote and "?" in self.block.get_text()

    @property
    def starts_slide(self) -> bool:
        return get_slide_type(self.cell) in SLIDE_START_TYPES


def insert_guesses(cells: list[NotebookNode], rendered_cells: list[list[Tag]]) -> list[Tag]:
    """Return the blocks of all `cells`, with a field for each question and its answer folded."""
    pairs = zip(cells, rendered_cells, strict=True)
    items = [Item(block, cell) for cell, blocks in pairs for block in blocks]
    result, numbers = [], count(1)
    while items:
        result.append((item := items.pop(0)).block)
        if item.is_question:
            item.block["class"] = "question"
            start, stop = find_answer(items, item.cell)
            guess = render_component("guess", next(numbers), has_answer=stop > start)
            for answer in guess.select(".answer"):
                answer.extend([answer_item.block for answer_item in items[start:stop]])
            result += [*(lead_item.block for lead_item in items[:start]), guess]
            del items[:stop]
    return result


def find_answer(items: list[Item], question_cell: NotebookNode) -> tuple[int, int]:
    """Return the slice of `items`, which follow a question, that answers it, or (0, 0).

    The answer starts at the first fragment or output before the next heading, question or slide of
    text. It includes the notes that explain it, so it ends at the first slide after those.
    """

    def is_in_section(item: Item) -> bool:
        is_text = item.cell.cell_type == "markdown" and item.cell is not question_cell
        is_boundary = item.block.name in HEADINGS or item.is_question
        return not (is_boundary or (is_text and item.starts_slide))

    start, is_explained = None, False
    section = list(takewhile(is_in_section, items))
    for index, item in enumerate(section):
        if start is None:
            is_answer = get_slide_type(item.cell) == "fragment" or item.cell.get("outputs")
            start = index if is_answer and item.cell is not question_cell else None
        elif is_explained and item.starts_slide:
            return start, index
        is_explained |= start is not None and item.cell.cell_type == "markdown"
    return (0, 0) if start is None else (start, len(section))
