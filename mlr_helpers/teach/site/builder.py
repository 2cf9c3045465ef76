"""Run Sphinx on pages that are already HTML, for its navigation and the Furo theme."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unicodedata import normalize

from bs4 import Tag
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, docutils_namespace, patch_docutils

from mlr_helpers.teach.slides.outline import HEADINGS

from .blocks import create_slug

STATIC_DIRECTORY = Path(__file__).parent / "static"
SPHINX_CONFIG = {
    "html_theme": "furo",
    "html_favicon": str(STATIC_DIRECTORY / "icon.svg"),
    "html_css_files": ["math.css", "site.css"],
    "html_js_files": [(name, {"defer": "defer"}) for name in ("site.js", "layout.js")],
    "html_copy_source": False,
    "html_use_index": False,
    "html_show_copyright": False,
    "html_show_sphinx": False,
    "html_permalinks_icon": "#",
    "pygments_dark_style": "a11y-dark",
    "smartquotes": False,
}
# Blocks any request to another host that a notebook's own HTML or CSS would make.
SECURITY_POLICY = "default-src 'self' file: data: blob: 'unsafe-inline'"
SITE_URL = "site://"  # prefix of a file in `navigation`: a toctree accepts only pages and URLs
# Sphinx's own search is replaced by that of search.py.
UNUSED_SCRIPTS = {"documentation_options.js", "doctools.js", "sphinx_highlight.js"}
UNUSED_FILES = {".buildinfo", "objects.inv", "searchtools.js", "language_data.js", *UNUSED_SCRIPTS}


@dataclass
class Page:
    """The content of a page.

    `navigation` maps the caption of each group of child pages to their toctree entries.
    `scripts` and `stylesheets` are paths in `_static`.
    """

    title: str
    blocks: list[Tag]
    navigation: dict[str, list[str]] = field(default_factory=dict)
    scripts: list[str] = field(default_factory=list)
    stylesheets: list[str] = field(default_factory=list)
    security_policy: str = SECURITY_POLICY


class HtmlNode(nodes.Element):
    """Written as its `html` attribute. `astext` reads its child, which is plain text."""


def write_html_node(translator: Any, node: HtmlNode) -> None:
    translator.body.append(node["html"])
    raise nodes.SkipNode


def build_sections(page: Page) -> nodes.section:
    """Return the blocks of `page`, nested in a section for each heading."""
    used_ids: set[str] = set()

    def create_section(text: str, html: str | None = None) -> nodes.section:
        section_id = create_slug(text := normalize("NFKC", text))  # math italics become letters
        while section_id in used_ids:
            section_id += "-2"
        used_ids.add(section_id)
        content = HtmlNode("", nodes.Text(text), html=html) if html else nodes.Text(text)
        return nodes.section("", nodes.title("", "", content), ids=[section_id])

    stack = [(1, create_section(page.title))]
    for block in page.blocks:
        if block.name in HEADINGS:
            level = max(2, int(block.name[1]))
            while stack[-1][0] >= level:
                stack.pop()
            section = create_section(block.get_text(), block.decode_contents())
            stack[-1][1].append(section)
            stack.append((level, section))
            continue
        stack[-1][1].append(HtmlNode("", html=f"{block.decode()}\n"))
    return stack[0][1]


def format_document(page: Page) -> Iterable[str]:
    """Yield the lines of reStructuredText that stand for `page`."""
    yield ".. course-page::"
    for caption, entries in page.navigation.items():
        if entries:
            yield from ["", "   .. toctree::", "      :hidden:"]
            yield from [f"      :caption: {caption}", ""] if caption else [""]
            yield from (f"      {entry}" for entry in entries)


def run_sphinx(pages: Mapping[str, Page], static_files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the files of the site, by path. `static_files` are added to `_static`."""

    class PageDirective(SphinxDirective):
        has_content = True

        def run(self) -> list[nodes.Node]:
            section = build_sections(pages[self.env.docname])
            section.extend(self.parse_content_to_nodes())
            return [section]

    def add_page_assets(app: Sphinx, name: str, _: str, context: dict[str, Any], *__: Any) -> None:
        page, scripts = pages[name], context["script_files"]
        scripts[:] = [item for item in scripts if Path(item.filename).name not in UNUSED_SCRIPTS]
        tree = context["furo_navigation_tree"]
        context["furo_navigation_tree"] = tree.replace(SITE_URL, context["content_root"])
        policy = page.security_policy
        context["metatags"] = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        for script in page.scripts:
            app.add_js_file(script, priority=900, loading_method="defer")
        for stylesheet in page.stylesheets:
            app.add_css_file(stylesheet, priority=900)

    with TemporaryDirectory() as name, patch_docutils(), docutils_namespace():
        source, static, output, cache = (
            Path(name, part) for part in ("rst", "js", "html", "cache")
        )
        inputs = {static / path: content for path, content in static_files.items()}
        for page_name, page in pages.items():
            inputs[source / f"{page_name}.rst"] = "\n".join(format_document(page)).encode()
        for path, content in inputs.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        config = SPHINX_CONFIG | {
            "html_title": escape(pages["index"].title),
            "html_static_path": [str(STATIC_DIRECTORY), str(static)],
        }
        app = Sphinx(source, None, output, cache, "html", config, status=None, warning=StringIO())
        app.builder.search = False  # type: ignore[attr-defined]
        app.add_node(HtmlNode, html=(write_html_node, None))
        app.add_directive("course-page", PageDirective)
        app.connect("html-page-context", add_page_assets, priority=600)  # after the theme
        app.build()
        paths = (path for path in sorted(output.rglob("*")) if path.name not in UNUSED_FILES)
        return {p.relative_to(output).as_posix(): p.read_bytes() for p in paths if p.is_file()}
