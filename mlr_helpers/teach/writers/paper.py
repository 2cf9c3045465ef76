"""Render a printable paper for each student or version, and the instructor's key."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from html import unescape
from itertools import count
from pathlib import Path

from mlr_helpers.errors import Diagnostic, InvalidArgumentError, Suggestion
from mlr_helpers.rendering.math_font import build_math_stylesheet
from mlr_helpers.rendering.templates import render_template
from mlr_helpers.teach.assignments.handouts import write_new_file
from mlr_helpers.teach.exercises.assignment import Assignment

from .content import RenderedQuestion, Renderer

KEY_PREFIX = "INSTRUCTOR_KEY"  # a paper's name starts with the assignment's, so none can collide
DIGEST_START = '<meta name="mlr-worksheet" content="'


@dataclass
class Paper:
    """One student's or version's copy. `digest` identifies it without revealing its variant."""

    label: str
    items: list[RenderedQuestion]
    digest: str


@cache
def build_font_subset(characters: frozenset[str]) -> str:
    """Return the stylesheet for formulas with `characters`, which most papers of a class share."""
    return build_math_stylesheet(f"<math>{''.join(sorted(characters))}</math>")


class PaperWriter:
    """The papers of `assignment`. A label is a student's id if `is_roster`, or else a version."""

    def __init__(self, assignment: Assignment, is_roster: bool, with_answers: bool) -> None:
        self.assignment, self.is_roster, self.with_answers = assignment, is_roster, with_answers
        self.renderer = Renderer(assignment, "paper", with_working=with_answers)

    def build_papers(self, variants: Mapping[str, str]) -> list[Paper]:
        """Return a paper for each of `variants`, which are by label."""
        papers = []
        rendered = self.renderer.render_variants(list(variants.values()))
        for (label, variant), items in zip(variants.items(), rendered, strict=True):
            key = [(item.heading, item.answer, item.options) for item in items]
            content = ascii([variant, self.with_answers, self.renderer.source_text, key])
            papers.append(Paper(label, items, hashlib.sha256(content.encode()).hexdigest()))
        return papers

    def render_paper(self, paper: Paper) -> bytes:
        return self.render_page("paper", f"{self.assignment.title} · {paper.label}", paper=paper)

    def render_page(self, name: str, footer: str, **context: object) -> bytes:
        # A CSS escape for every character keeps an id from closing the string or the <style>.
        footer_css = "".join(f"\\{ord(character):06x}" for character in footer)
        path = f"teach/writers/templates/{name}.html"
        html = render_template(path, writer=self, footer_css=footer_css, **context)
        characters = {*unescape(formula) for formula in re.findall(r"(?s)<math\b.*?</math>", html)}
        stylesheet = build_font_subset(frozenset(characters)) if characters else ""
        return html.replace("</head>", f"{stylesheet}</head>", 1).encode()

    def write_key(self, papers: list[Paper], directory: Path) -> Path:
        """Write the key unless an identical one exists. A different one keeps its name."""
        footer = f"INSTRUCTOR'S KEY · {self.assignment.title}"
        html, stem = self.render_page("paper_key", footer, papers=papers), self.assignment.name
        for number in count(1):
            path = directory / f"{KEY_PREFIX}_{stem}{f'_{number}' if number > 1 else ''}.html"
            if not path.exists():
                write_new_file(path, html)
            if path.read_bytes() == html:
                break
        return path


def check_existing_file(paper: Paper, path: Path) -> Diagnostic | None:
    """Return a note if `path` is no paper, and raise if the key would not match it."""
    if DIGEST_START.encode() not in (content := path.read_bytes()):
        return Diagnostic("not_handout", f"{path} is not a worksheet. Move it, and rerun.")
    if f"{DIGEST_START}{paper.digest}".encode() in content:
        return None
    raise InvalidArgumentError(
        f"{path} was assigned with another seed or other questions, so the key would not "
        "match it. Nothing was written.",
        suggestions=[Suggestion("To write to another directory instead", "out", "DIR")],
    )
