"""Assigns a notebook's cells to slides, by Jupyter's slide types."""

import re
from dataclasses import dataclass, field

from bs4 import Tag
from nbformat import NotebookNode

from mlr_helpers.rendering import cells
from mlr_helpers.rendering.mathml import MathConverter
from mlr_helpers.teach.notebooks import get_slide_type, get_tags, is_source_hidden

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
SLIDE_START_TYPES = ("slide", "subslide")
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


@dataclass
class Slide:
    topic: str = ""  # the inner HTML of the last h1 or h2 before this slide
    blocks: list[Tag] = field(default_factory=list)
    notes: list[Tag] = field(default_factory=list)
    fragment_count: int = 0
    is_derivation: bool = False

    def add_block(self, block: Tag, starts_fragment: bool) -> None:
        """Append `block`, to appear with the previous block or at the next key press."""
        self.fragment_count += starts_fragment and bool(self.blocks)
        if self.fragment_count:
            self.mark_fragment(block)
        self.blocks.append(block)

    def mark_fragment(self, element: Tag) -> None:
        element["class"] = " ".join([*element.get_attribute_list("class"), "fragment"])
        element["data-fragment-index"] = str(self.fragment_count - 1)

    @property
    def has_heading(self) -> bool:
        """Whether the first block is a heading, or a figure, which has its own title."""
        return self.blocks[0].name in (*HEADINGS, "figure")


class Outline:
    """The slides of one notebook. Without slide types, each h1, h2 or h3 starts a slide."""

    def __init__(self, notebook: NotebookNode) -> None:
        self.has_slide_types = any(get_slide_type(c) in SLIDE_START_TYPES for c in notebook.cells)
        self.topic = ""
        self.slides = [Slide()]

    def add_cell(self, cell: NotebookNode, blocks: list[Tag]) -> None:
        if (slide_type := get_slide_type(cell)) in SLIDE_START_TYPES:
            self.start_slide()
        if slide_type == "notes":
            self.slides[-1].notes += blocks
        elif cell.cell_type == "code" and any(map(is_step_heading, blocks)):
            self.add_derivation(blocks, starts_fragment=slide_type == "fragment")
        else:
            for index, block in enumerate(blocks):
                if not self.has_slide_types and block.name in HEADINGS[:3]:
                    self.start_slide()
                self.slides[-1].add_block(block, slide_type == "fragment" and index == 0)
        for block in blocks:
            if block.name in HEADINGS[:2]:
                self.topic = block.decode_contents()

    def add_derivation(self, blocks: list[Tag], starts_fragment: bool) -> None:
        """Add a slide for each step, and a fragment for each line of a formula."""
        has_several_steps = sum(map(is_step_heading, blocks)) > 1
        is_in_step = expects_formula = False
        for index, block in enumerate(blocks):
            is_formula = block.find("math", display="block") is not None
            if is_step_heading(block):
                # The code and the introduction share the slide of the first step.
                if has_several_steps and (is_in_step or len(self.slides[-1].blocks) > index + 1):
                    self.start_slide()
                is_in_step = expects_formula = True
            elif is_formula and expects_formula:
                starts_fragment, expects_formula = True, False
            slide = self.slides[-1]
            slide.add_block(block, starts_fragment)
            for line in block.select('math > mtable[displaystyle="true"] > mtr')[1:]:
                slide.fragment_count += 1
                slide.mark_fragment(line)
            slide.is_derivation, starts_fragment = True, is_formula

    def start_slide(self) -> None:
        """Start a slide. An empty one is reused, and keeps its notes."""
        if self.slides[-1].blocks:
            self.slides.append(Slide())
        self.slides[-1].topic = self.topic

    def drop_empty_slide(self) -> None:
        """Remove the last slide if it is empty, and move its notes to the previous slide."""
        if not self.slides[-1].blocks and (notes := self.slides.pop().notes) and self.slides:
            self.slides[-1].notes += notes


def render_cell(cell: NotebookNode, converter: MathConverter) -> list[Tag]:
    """Return the blocks that a slide shows for `cell`. A figure replaces the code that draws it."""
    if cell.cell_type != "code":
        return cells.parse_html_blocks(cells.render_source(cell, converter))
    figure = cells.render_figure(cell)
    if "interactive" in get_tags(cell):  # its code and its placeholder text need a kernel
        return cells.parse_html_blocks(figure)
    has_widget = any(WIDGET_MIME_TYPE in output.get("data", {}) for output in cell.outputs)
    is_hidden = figure or has_widget or is_source_hidden(cell)
    source = "" if is_hidden else cells.render_source(cell, converter)
    outputs = cells.render_outputs(cell, converter)
    return [block for html in (source, *outputs, figure) for block in cells.parse_html_blocks(html)]


def is_step_heading(block: Tag) -> bool:
    return block.name == "h4" and bool(re.match(r"Step \d+\.", block.text))
