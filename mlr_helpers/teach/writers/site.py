"""A lesson's exercises and solutions as pages of the site, with a script for each practice set.

Each element that differs between sets is a slot. A page shows the first set, and loads another
set's script, which has the HTML of its slots and its keys, only when the reader selects it.
"""

import json
import re
from typing import Any

from markupsafe import Markup

from mlr_helpers.rendering.templates import ENVIRONMENT
from mlr_helpers.teach.exercises.assignment import Assignment
from mlr_helpers.teach.exercises.variants import PRACTICE

from .answer_keys import export_key
from .content import RenderedQuestion, Renderer, extract_files
from .tables import render_component

VARIANTS = [PRACTICE, *(f"set-{number}" for number in range(2, 31))]
WRAPPERS = {
    r"<table\b.*?</table>": r'<div class="table-frame scrollable">\g<0></div>',
    r'<pre class="code">.*?</pre>': r'<div class="highlight">\g<0></div>',
    r'<math display="block".*?</math>': r'<span class="formula scrollable">\g<0></span>',
}


class ExercisePages:
    """The pages of `assignment`, which are one directory below the site's root.

    `files` has the scripts and the images, by their paths from that root.
    """

    def __init__(self, assignment: Assignment, with_solutions: bool) -> None:
        self.assignment, self.with_solutions = assignment, with_solutions
        self.renderer = Renderer(assignment, "site", with_working=with_solutions)
        self.macros: Any = ENVIRONMENT.get_template("teach/writers/templates/site.html").module
        self.script_directory, self.variant_count = f"variants/{assignment.name}", len(VARIANTS)
        self.images: dict[str, bytes] = {}
        variants = self.renderer.render_variants(VARIANTS)
        self.items, self.slots = variants[0], self.render_slots(variants[0])
        self.scripts = [self.render_script(*pair) for pair in enumerate(variants)]

    @property
    def files(self) -> dict[str, bytes]:
        scripts = {f"_static/{self.script_directory}/{n}.js": s for n, s in enumerate(self.scripts)}
        return scripts | {f"images/{name}": content for name, content in self.images.items()}

    def adapt_html(self, html: str) -> Markup:
        """Let wide tables and formulas scroll, and move the figures to files that load lazily."""
        for pattern, replacement in WRAPPERS.items():
            html = re.sub(pattern, replacement, str(html), flags=re.DOTALL)
        html = extract_files(html, "../images/", self.images)
        return Markup(html.replace("<img ", '<img loading="lazy" '))

    def render_slots(self, items: list[RenderedQuestion]) -> dict[str, Markup]:
        """Return the HTML of each slot, by the id that site.html gives it."""
        slots: dict[str, Markup] = {}
        for item in items:
            name, blocks = item.question.name, item.introduction * item.is_first + item.prompt
            slots |= {f"{name}/{n}": block.html for n, block in enumerate(blocks) if block.varies}
            slots[f"{name}/fields"] = self.macros.fields(item)
            if self.with_solutions:
                slots[f"{name}/options"] = item.option_list
                slots[f"{name}/solution"] = render_component("worked_solution", item)
        return {slot_id: self.adapt_html(html) for slot_id, html in slots.items()}

    def render_script(self, index: int, items: list[RenderedQuestion]) -> bytes:
        """Return a script, because a page that is opened as a file cannot fetch JSON."""
        slots = self.render_slots(items).items()
        variant = {
            "name": VARIANTS[index],
            "slots": {key: html for key, html in slots if not index or html != self.slots[key]},
            "keys": {item.question.name: export_key(item.question) for item in items},
        }
        text = json.dumps(variant, separators=(",", ":"))
        return f"(window.VARIANTS ??= [])[{index}] = {text};\n".encode()

    def render_page(self, is_solutions: bool, notebook_url: str) -> str:
        return self.macros.page(self, is_solutions, notebook_url)
