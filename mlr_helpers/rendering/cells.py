"""The source and saved outputs of notebook cells as sanitized HTML."""

import re
from html import escape

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .markdown import render_markdown
from .mathml import MathConverter
from .outputs import IMAGE_MIME_TYPES, find_unsupported_mime_type, has_image, is_plot_repr
from .resources import encode_data_uri
from .sanitizer import CSS_REQUEST, SANITIZER

SERIES_DTYPE = re.compile(r"(\n|, )dtype: \w+\Z")  # the end of a pandas Series' repr
ANSI_ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
MAX_UNWRAPPED_LENGTH = 90  # characters in a line of printed text


def render_source(cell: NotebookNode, converter: MathConverter) -> str:
    """Return the Markdown, raw text or highlighted code of `cell`."""
    if cell.cell_type == "markdown":
        return render_markdown(cell.source, converter)
    if cell.cell_type == "raw":
        return render_preformatted(cell.source)
    html = highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip()
    return f'<pre class="code">{html}</pre>' if cell.source.strip() else ""


def render_outputs(cell: NotebookNode, converter: MathConverter) -> list[str]:
    """Return the outputs of `cell`, except its images, plot reprs and unsupported outputs."""
    return [
        render_output(output, converter)
        for output in cell.outputs
        if not (
            has_image(output) or is_plot_repr(output, cell) or find_unsupported_mime_type(output)
        )
    ]


def render_output(output: NotebookNode, converter: MathConverter) -> str:
    """Return an output that has no image, in its richest form that needs no kernel."""
    if output.output_type == "stream":
        return render_preformatted(output.text)
    if output.output_type == "error":
        return render_preformatted(f"{output.ename}: {output.evalue}", css_class="error")
    if "text/html" in output.data:
        return f'<div class="output">{output.data["text/html"]}</div>'
    if markdown := output.data.get("text/markdown") or output.data.get("text/latex"):
        return render_markdown(markdown, converter)
    return render_preformatted(SERIES_DTYPE.sub("", output.data.get("text/plain", "")))


def render_figure(cell: NotebookNode) -> str:
    """Return one <figure> with the image outputs of `cell`, or "" if it has none."""
    alt = escape(str(cell.metadata.get("alt", "")))
    images = ""
    for output in filter(has_image, cell.outputs):
        size = output.get("metadata", {}).get("image/png", {})  # where pixels are not CSS pixels
        attributes = "".join(
            f' {n}="{escape(str(size[n]))}"' for n in ("width", "height") if n in size
        )
        images += f'<img src="{escape(get_bundle_data_uri(output.data))}" alt="{alt}"{attributes}>'
    return images and f"<figure>{images}</figure>"


def get_bundle_data_uri(bundle: dict[str, str]) -> str:
    """Return the data URI of the image in the MIME bundle of an output or an attachment."""
    mime_type = next(name for name in (*IMAGE_MIME_TYPES, *bundle) if name in bundle)
    if (content := bundle[mime_type]).lstrip().startswith("<"):  # SVG is stored as text
        return encode_data_uri(mime_type, content.encode())
    return f"data:{mime_type};base64,{''.join(content.split())}"


def render_preformatted(text: str, css_class: str = "text") -> str:
    """Return `text` as a <pre>. Errors and long lines may wrap, but aligned columns may not."""
    text = ANSI_ESCAPE.sub("", text).strip("\n")
    has_long_line = max(map(len, text.split("\n"))) > MAX_UNWRAPPED_LENGTH
    if css_class == "error" or (has_long_line and "  " not in text):
        css_class += " wraps"
    return f'<pre class="{css_class}">{escape(text)}</pre>' if text.strip() else ""


def parse_html_blocks(html: str) -> list[Tag]:
    """Sanitize `html`, which also balances its tags, and return its top-level elements."""
    soup = BeautifulSoup(SANITIZER.clean(html), "html.parser")
    for style in soup.find_all("style"):
        # Browsers would apply a scoped style to the whole page. In SVG, child tags can split CSS.
        css = style.decode_contents()
        if style.has_attr("scoped") or "<" in css or CSS_REQUEST.search(css):
            style.decompose()
    for text in soup.find_all(string=re.compile(r"\S"), recursive=False):
        text.wrap(soup.new_tag("p"))
    for paragraph in soup.find_all("p", recursive=False):
        if paragraph.find("img") and not paragraph.text.strip():
            paragraph.name = "figure"
        elif not paragraph.find(True) and not paragraph.text.strip():
            paragraph.decompose()
    for header in soup.select("table.dataframe > thead"):
        merge_index_header_row(header)
    return list(soup.find_all(recursive=False))


def merge_index_header_row(header: Tag) -> None:
    """Move the index names, which pandas puts in a second row, to the empty cells of the first."""
    rows = [row.find_all("th") for row in header.find_all("tr")]
    if len(rows) != 2 or len(rows[0]) != len(rows[1]):
        return
    if not any(upper.text and lower.text for upper, lower in zip(*rows, strict=True)):
        for upper, lower in zip(*rows, strict=True):
            upper.extend(list(lower.contents))
        header.find_all("tr")[1].decompose()
