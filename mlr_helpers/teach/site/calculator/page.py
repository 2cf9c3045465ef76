"""Turn the homework notebook's page into the calculator."""

from dataclasses import replace
from hashlib import sha256

from mlr_helpers.errors import Diagnostic, FileFormatError

from ..blocks import render_component
from ..builder import Page
from .assets import build_assets
from .paste import MAX_CHARACTERS, MAX_ROWS

CALCULATOR_PAGE = "check_your_homework"
TEMPLATE = "calculator/page.html"
LIBRARIES = ["marked/marked.umd.js", "temml/temml.min.js", "view.js"]
SCRIPTS = [*LIBRARIES, "typeset.js", "plots.js", "fields.js", "calculator.js"]
STYLESHEETS = ["temml/Temml-Local.css", "math.css", "calculator.css"]
FETCHED_SUFFIXES = (".wasm", ".zip", ".json")  # the files that the progress bar counts


def add_calculator(page: Page, static_files: dict[str, bytes]) -> list[Diagnostic]:
    """Change `page`, add to `static_files`, and return the warning if a download fails."""
    toolbar, *blocks = page.blocks
    try:
        assets = build_assets()
    except FileFormatError as error:
        page.blocks = [toolbar, render_component("missing_calculator", template=TEMPLATE), *blocks]
        advice = "The site has no calculator. To add it, build again with a network."
        return [replace(error.diagnostic, cause=f"{error} {advice}")]
    static_files |= {f"calculator/{name}": content for name, content in assets.items()}
    version = sha256(assets["python.zip"] + assets["worker.js"]).hexdigest()[:8]
    config = {
        "workerUrl": f"_static/calculator/worker.js?v={version}",
        "runtimeBytes": sum(len(assets[x]) for x in assets if x.endswith(FETCHED_SUFFIXES)),
        "maxRows": MAX_ROWS,
        "maxCharacters": MAX_CHARACTERS,
    }
    # The notebook's last section has the links to the lessons.
    start = max((i for i, block in enumerate(blocks) if block.name == "h2"), default=len(blocks))
    form = render_component("calculator", config, template=TEMPLATE)
    page.blocks = [form, *blocks[start:], toolbar]
    page.scripts += [f"calculator/{name}" for name in SCRIPTS]
    page.stylesheets += [f"calculator/{name}" for name in STYLESHEETS]
    page.security_policy += " 'wasm-unsafe-eval'"
    return []
