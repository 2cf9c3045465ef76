"""Run notebooks and save their outputs. A file is rewritten only if a result has changed."""

import argparse
import base64
import copy
import hashlib
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, NbvalKernelspecManager
from PIL import Image
lazy import matplotlib as mpl

lazy from mlr_helpers import use_course_style
lazy from mlr_helpers.plots.view import encode_palette_png, render_output
lazy from mlr_helpers.teach.site.private_work import TEMPLATE_FILES, get_original_path

from . import saved_outputs

ROOT = Path(__file__).parents[1]
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
CELL_TIMEOUT_SECONDS = 600
IMAGE_SCALE = 2  # saved images stay sharp in the book and on a phone
NOTEBOOK_ERRORS = (CellExecutionError, CellTimeoutError, DeadKernelError, nbformat.ValidationError)


def list_notebooks(directory: Path = ROOT / "notebooks") -> list[Path]:
    paths = directory.rglob("*.ipynb")
    return sorted(path for path in paths if ".ipynb_checkpoints" not in path.parts)


def refresh_notebook(path: Path, redraw: bool = False) -> list[str]:
    """Run the notebook at `path`, save it if it differs, and return the changed cells' labels."""
    old_text = path.read_text(encoding="utf-8")
    saved = _parse_notebook(old_text)
    executed = execute_notebook_copy(saved, path.parent, redraw)
    new_text = nbformat.writes(executed) + "\n"
    if new_text == old_text:
        return []
    if path.read_text(encoding="utf-8") != old_text:
        raise ValueError("The file was modified during execution. Refresh it again.")
    # Replace atomically, so that an interruption cannot truncate the notebook.
    temporary_path = path.with_name(f".{path.name}.new")
    temporary_path.write_text(new_text, encoding="utf-8", newline="\n")
    temporary_path.replace(path)
    pairs = enumerate(zip(_get_code_cells(saved), _get_code_cells(executed), strict=True))
    changed = [f"Cell {index}" for index, (old, new) in pairs if old.outputs != new.outputs]
    return changed or ["metadata"]


def execute_notebook_copy(
    saved: NotebookNode, working_directory: Path, redraw: bool = False
) -> NotebookNode:
    """Return an executed copy of `saved` with reproducible outputs.

    Unless `redraw` is true, a figure whose fingerprint is unchanged keeps its saved PNG.
    """
    executed = copy.deepcopy(saved)
    execute_notebook(executed, working_directory, IMAGE_SCALE)
    executed.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    for saved_cell, cell in zip(_get_code_cells(saved), _get_code_cells(executed), strict=True):
        cell.metadata.pop("execution", None)
        cell.outputs = _normalize_outputs(cell.outputs)
        _reuse_exempt_outputs(saved_cell, cell)
        _compress_images(cell)
        _annotate_images(cell)
        if not redraw:
            _reuse_images(saved_cell, cell)
    return executed


def _parse_notebook(text: str) -> NotebookNode:
    """Parse `text`. Missing cell ids are derived from the content; nbformat's would be random."""
    content = nbformat.reader.parse_json(text)
    if not isinstance(content, dict) or content.get("nbformat") != 4:
        raise ValueError("The file is not a notebook in nbformat 4.")
    notebook = nbformat.reader.reads(text)
    notebook.nbformat_minor = max(5, notebook.nbformat_minor)
    used_ids = set()
    for index, cell in enumerate(notebook.cells):
        if "id" not in cell or cell["id"] in used_ids:
            cell["id"] = _hash_texts(str(index), cell.source)[:8]
        used_ids.add(cell["id"])
    return notebook


def _get_code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def execute_notebook(notebook: NotebookNode, working_directory: Path, scale: int = 1) -> None:
    """Execute `notebook` in place, in a new kernel. Images have `scale` times the usual pixels."""
    for cell in _get_code_cells(notebook):
        cell.update(outputs=[], execution_count=None)
    client = NotebookClient(notebook, timeout=CELL_TIMEOUT_SECONDS, record_timing=False)
    # Use this interpreter's kernel, as nbval does, even if another is installed as "python3".
    client.km = AsyncKernelManager(
        kernel_name=CURRENT_ENV_KERNEL_NAME, kernel_spec_manager=NbvalKernelspecManager()
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty_profile:
        (settings := Path(empty_profile, "matplotlibrc")).write_text(f"savefig.dpi: {100 * scale}")
        environment = {**os.environ, "IPYTHONDIR": empty_profile, "MATPLOTLIBRC": str(settings)}
        client.execute(cwd=str(working_directory), env=environment, stderr=subprocess.DEVNULL)


def _normalize_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop stack frames, and merge adjacent stream outputs."""
    normalized: list[NotebookNode] = []
    for output in outputs:
        if output.output_type == "error":
            output.traceback = [f"{output.ename}: {output.evalue}"]
        is_stream = output.output_type == "stream"
        if is_stream and normalized and normalized[-1].get("name") == output.name:
            normalized[-1].text += output.text
        else:
            normalized.append(output)
    return normalized


def _reuse_exempt_outputs(saved_cell: NotebookNode, cell: NotebookNode) -> None:
    """Keep an exempt cell's saved outputs until its source changes: timings vary between runs."""
    if not saved_outputs.is_exempt(cell):
        cell.metadata.pop("fingerprint", None)
        return
    fingerprint = cell.metadata["fingerprint"] = _hash_texts(cell.source)
    if saved_cell.outputs and saved_cell.metadata.get("fingerprint") == fingerprint:
        cell.outputs = _normalize_outputs(copy.deepcopy(saved_cell.outputs))
        for output in cell.outputs:
            if output.output_type == "execute_result":
                output.execution_count = cell.execution_count


def _compress_images(cell: NotebookNode) -> None:
    """Give each of the course's figures its display size, and a palette unless it has one."""
    for output in _get_image_outputs(cell):
        image = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
        if description := image.info.get("Description"):
            width, height = (length // IMAGE_SCALE for length in image.size)
            output.metadata["image/png"] = {"width": width, "height": height}
            if image.mode != "P":
                output.data["image/png"] = encode_palette_png(image, description)


def _annotate_images(cell: NotebookNode) -> None:
    """Give each image its alt text, and a fingerprint of its text form, its cell and the style."""
    for output in _get_image_outputs(cell):
        text_form = output.data.get("text/plain", "")
        output.metadata["fingerprint"] = _hash_texts(
            text_form, cell.source, _serialize_style(), str(IMAGE_SCALE)
        )
        if "alt" in cell.metadata:
            output.metadata.setdefault("image/png", {})
            output.metadata["image/png"]["alt"] = cell.metadata["alt"]


def _reuse_images(saved_cell: NotebookNode, cell: NotebookNode) -> None:
    """Keep each valid saved PNG whose fingerprint is unchanged: pixels vary between machines."""
    for output in _get_image_outputs(cell):
        for saved_output in _get_image_outputs(saved_cell):
            png = saved_output.data["image/png"]
            if saved_output.metadata.get("fingerprint") == output.metadata[
                "fingerprint"
            ] and saved_outputs.read_png_description(png) == output.data.get("text/plain", ""):
                output.data["image/png"] = png
                saved_metadata = saved_output.metadata.get("image/png", {})
                for name in saved_metadata.keys() & {"width", "height"}:
                    output.metadata["image/png"][name] = saved_metadata[name]
                # A view also keeps its data, whose last digits vary, but gets the current script.
                if data := (
                    saved_outputs.read_view_data(saved_output)
                    or saved_outputs.read_view_data(output)
                ):
                    output.data["text/html"] = render_output(data, png)


def _get_image_outputs(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.outputs if "image/png" in output.get("data", {})]


def _serialize_style() -> str:
    """Return the rcParams that `use_course_style` changes from matplotlib's defaults."""
    with mpl.rc_context():
        mpl.rcdefaults()
        defaults = mpl.rcParams.copy()
        use_course_style()
        style = mpl.rcParams.copy()
    return repr({name: value for name, value in style.items() if value != defaults[name]})


def _hash_texts(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def copy_original(path: Path) -> None:
    """If `path` is a template, update the copy that the site publishes instead of private work."""
    if path.name in TEMPLATE_FILES and path.resolve().parent == ROOT.resolve() / "notebooks":
        path.copy(get_original_path(path.name))


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.refresh", description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all under notebooks/")
    parser.add_argument(
        "--redraw",
        action="store_true",
        help="replace every saved image, as after changing a font, line width or opacity in a plot "
        "function, which a figure's text form omits",
    )
    options = parser.parse_args(arguments)
    paths = [
        path
        for entry in options.notebooks or [ROOT / "notebooks"]
        for path in (list_notebooks(entry) if entry.is_dir() else [entry])
    ]
    exit_code = 0
    for path in paths:
        try:
            changed = refresh_notebook(path, options.redraw)
        except (*NOTEBOOK_ERRORS, OSError, ValueError) as error:
            print(f"{path}: failed, and was not modified.\n{error}", file=sys.stderr)
            exit_code = 1
        else:
            print(f"{path}: {'changed ' + ', '.join(changed) if changed else 'unchanged'}")
            copy_original(path)
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
