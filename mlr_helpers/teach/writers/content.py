"""The one rendering of an assignment's questions for a variant, which every writer lays out."""

import re
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from hashlib import sha256
from html import unescape
from mimetypes import guess_extension
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from markupsafe import Markup, escape
from nbformat import NotebookNode, v4

from mlr_helpers.rendering.assets import AssetInliner
from mlr_helpers.rendering.cells import parse_html_blocks, render_source
from mlr_helpers.rendering.markdown import create_math_converter, render_markdown
from mlr_helpers.rendering.sanitizer import SANITIZER
from mlr_helpers.teach.exercises.assignment import Assignment, load_assignment
from mlr_helpers.teach.exercises.cells import SELF_STUDY_TAG, read_texts
from mlr_helpers.teach.exercises.execution import render_workings
from mlr_helpers.teach.exercises.questions import (
    Choice,
    Lettered,
    Numbers,
    Question,
    is_equal_rounded,
)
from mlr_helpers.teach.exercises.variants import PRACTICE
from mlr_helpers.teach.notebooks import get_tags
from mlr_helpers.teach.processes import map_in_processes

from .outputs import CellRunner, Layouts, isolate_settings
from .tables import render_component, render_critical_values

MIN_FIGURES_PER_PROCESS = 10  # fewer do not repay a worker's start
DATA_URI = re.compile(r'(src|href)="data:([\w/+.-]+);base64,([^"]*)"(?: download="([^"]*)")?')

type Outputs = dict[tuple[int, str], Markup]  # by section index, and cell source or question name


class Block(NamedTuple):
    """The HTML of one cell. `varies` is False if it is the same in every variant."""

    html: Markup
    varies: bool


@dataclass
class RenderedQuestion:
    """A question of one variant, as sanitized HTML whose images are data URIs."""

    question: Question
    number: int
    heading: str
    is_first: bool  # of its section, whose `introduction` is printed once
    introduction: list[Block]
    prompt: list[Block]
    needs: list[RenderedQuestion]  # direct and indirect, in order
    options: dict[str, Markup]
    rows: list[Markup]
    solution: Markup
    rubric: Markup

    @property
    def values(self) -> dict[str, str]:
        return format_accepted_values(self.question) if isinstance(self.question, Numbers) else {}

    @property
    def matrix(self) -> list[tuple[str, ...]] | None:
        return self.question.format_matrix(self.question.get_expected_answer())

    @property
    def is_choice(self) -> bool:
        return isinstance(self.question, Choice)

    @property
    def option_list(self) -> Markup:
        return render_component("option_list", self)

    @property
    def answer(self) -> Markup:
        return render_component("answer", self).strip()


def format_accepted_values(question: Numbers) -> dict[str, str]:
    """Return each rounded value by its label. A tie has both roundings, as "0.12 or 0.13"."""
    values, formatted = question.get_expected_answer(), {}
    decimal_counts = question.get_decimal_counts(len(values))
    for label, value, decimals in zip(question.key, values, decimal_counts, strict=True):
        candidates = (round(value + step * 10**-decimals, decimals) for step in (-0.25, 0.25))
        accepted = (item for item in candidates if is_equal_rounded(item, value, decimals))
        formatted[label] = " or ".join(dict.fromkeys(f"{item:z.{decimals}f}" for item in accepted))
    return formatted


def has_output(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" or "data" in cell.metadata


def extract_files(html: str, url_prefix: str, files: dict[str, bytes]) -> str:
    """Move the content of each data URI in `html` to `files`, and refer to it by `url_prefix`."""

    def extract_file(match: re.Match[str]) -> str:
        content, stem = b64decode(match[3]), PurePath(unescape(match[4] or "figure")).stem
        stem = re.sub(r"\W", "_", stem, flags=re.ASCII)
        name = f"{stem}_{sha256(content).hexdigest()[:12]}{guess_extension(match[2]) or ''}"
        files[name] = content
        return f'{match[1]}="{url_prefix}{name}"'

    return DATA_URI.sub(extract_file, html)


class Renderer:
    """Renders `assignment` for a `medium`: "paper", "book", "site" or "quiz".

    The medium decides how data is presented, and omits no question. Without `with_working`, which
    saves time, a solution has code in place of its pencil working.
    """

    def __init__(
        self, assignment: Assignment, medium: str, image_format: str = "", with_working: bool = True
    ) -> None:
        self.assignment, self.medium, self.with_working = assignment, medium, with_working
        self.image_format = image_format or ("png" if medium == "quiz" else "svg")
        self.layouts: Layouts = {}
        self.texts = read_texts(assignment)
        self.cells = [
            [*text.introduction, *(*item.prompt for item in text.questions)] for text in self.texts
        ]
        sources = [assignment.introduction, *(*(c.source for c in cells) for cells in self.cells)]
        self.source_text = "\n\n".join(sources)
        self.converter = create_math_converter(self.source_text)
        self.render_text, self.render_code = cache(self._render_text), cache(self._render_code)

    def _render_text(self, markdown: str, directory: Path) -> Markup:
        """Return text that all variants share, with its images from `directory`."""
        blocks = parse_html_blocks(render_markdown(markdown, self.converter))
        for block in blocks:
            AssetInliner(directory, {}).inline_assets(block, NotebookNode())
        return Markup("".join(map(str, blocks)))

    def render_markdown(self, markdown: str) -> Markup:
        """Return text with a variant's numbers. This is much faster than `render_text`."""
        return Markup(SANITIZER.clean(render_markdown(markdown, self.converter)))

    def render_introduction(self) -> Markup:
        directory = Path(self.assignment.identifier).parent
        return self.render_text(self.assignment.introduction, directory)

    def _render_code(self, source: str) -> Markup:
        return Markup(render_source(v4.new_code_cell(source), self.converter))

    def run_cells(self, variant: str) -> Outputs:
        """Return the output of each code cell, and each question's pencil working."""
        outputs: Outputs = {}
        with isolate_settings():
            for index, section in enumerate(self.assignment.sections):
                part = section.generate(variant)
                runner = CellRunner(part, self.medium, self.image_format, self.layouts)
                for cell in filter(has_output, self.cells[index]):
                    with section.file.locate_errors(cell.source):
                        outputs[index, cell.source] = runner.run_cell(cell)
                workings = render_workings(self.texts[index], part) if self.with_working else {}
                for name, working in workings.items():
                    outputs[index, name] = self.render_markdown(working)
        return outputs

    def render_variant(
        self, variant: str, outputs: Outputs | None = None
    ) -> list[RenderedQuestion]:
        """Return the questions of `variant`. `outputs` is the result of `run_cells`, if known."""
        outputs = self.run_cells(variant) if outputs is None else outputs
        items: dict[str, RenderedQuestion] = {}
        for index, section in enumerate(self.assignment.sections):
            text, path = self.texts[index], section.file.path
            render_cells = partial(self.render_cells, index, variant, outputs)
            heading = v4.new_markdown_cell(section.heading)
            introduction = render_cells([heading, *text.introduction])
            for question, item in zip(
                section.generate(variant).questions, text.questions, strict=True
            ):
                needs = [items[name] for name in question.needs]
                needs_by_number = {n.number: n for need in needs for n in (*need.needs, need)}
                tables = (render_critical_values(*values) for values in question.critical_values)
                # The code of a lettered question only looks up its letters.
                code = "" if isinstance(question, Lettered) else item.solution_code
                working = outputs.get((index, item.name)) or self.render_code(code)
                explanation = (block.html for block in render_cells(item.explanation))
                render_option = partial(self.render_option, question)
                items[question.name] = RenderedQuestion(
                    question,
                    item.number,
                    item.heading,
                    is_first=item is text.questions[0],
                    introduction=introduction,
                    prompt=render_cells(item.prompt) + [Block(table, True) for table in tables],
                    needs=[needs_by_number[number] for number in sorted(needs_by_number)],
                    options={
                        k: render_option(v) for k, v in getattr(question, "options", {}).items()
                    },
                    rows=[render_option(row) for row in getattr(question, "rows", [])],
                    solution=Markup("").join([working, *explanation]),
                    rubric=self.render_text(item.rubric, path.parent),
                )
        return list(items.values())

    def render_cells(
        self, index: int, variant: str, outputs: Outputs, cells: list[NotebookNode]
    ) -> list[Block]:
        """Return the text and the output of each of `cells`, which are in the section `index`."""
        blocks, directory = [], self.assignment.sections[index].file.path.parent
        for cell in cells:
            is_practice_only = SELF_STUDY_TAG in get_tags(cell)
            is_shown = variant == PRACTICE or not is_practice_only
            if cell.cell_type == "markdown":
                html = self.render_text(cell.source, directory)
                blocks.append(Block(html if is_shown else Markup(""), is_practice_only))
            if has_output(cell):
                blocks.append(Block(outputs[index, cell.source] if is_shown else Markup(""), True))
        return blocks

    def render_option(self, question: Question, text: str) -> Markup:
        if not getattr(question, "is_markdown", False):
            return escape(text)
        return Markup(
            str(self.render_markdown(text)).strip().removeprefix("<p>").removesuffix("</p>")
        )

    def render_variants(self, variants: Sequence[str]) -> list[list[RenderedQuestion]]:
        """Return each variant's questions. Figures are slow, so many of them use every core."""
        first_variant, *others = variants
        outputs = [self.run_cells(first_variant)]
        figure_count = sum(html.count("<figure>") for html in outputs[0].values()) * len(others)
        outputs += map_in_processes(self.run_cells, others, figure_count // MIN_FIGURES_PER_PROCESS)
        return list(map(self.render_variant, variants, outputs, strict=True))

    def __reduce__(self) -> tuple:
        """A spawned worker loads the assignment again, because generators cannot be pickled."""
        names = [question.name for question in self.assignment.questions]
        options = self.medium, self.image_format, self.with_working
        return load_renderer, (self.assignment.identifier, names, *options)


def load_renderer(identifier: str, names: list[str], *options: Any) -> Renderer:
    return Renderer(load_assignment(identifier).select(names), *options)
