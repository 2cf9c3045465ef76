"""tools.refresh saves changed outputs and preserves all others."""

import base64
import io
import json
import re

import matplotlib as mpl
import nbformat
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image, PngImagePlugin

from mlr_helpers import use_course_style
from tools.refresh import list_notebooks, main
from tools.saved_outputs import find_violations

IGNORE_TAG = "nbval-ignore-output"
FIGURE_SOURCE = """import matplotlib.pyplot as plt
from mlr_helpers.style import use_course_style
use_course_style()
plt.plot([0, top]);"""
VIEW_SOURCE = """import mlr_helpers as mlr
mlr.try_coefficients(mlr.fit(mlr.load("eight_points"), "y", ["X1", "X2"]))"""


def write_legacy_notebook(path, *cells):
    """Write `cells` in nbformat 4.4, which has no cell ids."""
    content = new_notebook(cells=list(cells), nbformat_minor=5)
    content.update(nbformat_minor=4, metadata={"kernelspec": {"name": "gone", "display_name": ""}})
    for cell in content.cells:
        del cell["id"]
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def refreshed_text(tmp_path_factory):
    path = write_legacy_notebook(
        tmp_path_factory.mktemp("first") / "lesson.ipynb",
        new_code_cell("top = 1\nprint('ŷ', flush=True)\nprint(top)"),
        new_code_cell(FIGURE_SOURCE, metadata={"alt": "A rising line."}),
        new_code_cell("plt.plot([5, 4]);", metadata={"alt": "A falling line."}),
        new_code_cell(
            "import time\ntime.perf_counter()", metadata={"tags": ["timing", IGNORE_TAG]}
        ),
        new_code_cell(VIEW_SOURCE, metadata={"alt": "A level plane."}),
        new_code_cell("import json\njson.loads('')", metadata={"tags": ["raises-exception"]}),
    )
    assert main([str(path)]) == 0
    return path.read_text(encoding="utf-8")


@pytest.fixture
def notebook(refreshed_text):
    return nbformat.reads(refreshed_text, as_version=4)


def save_notebook(notebook, directory):
    path = directory / "my lesson.ipynb"
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return path


def replace_pixels(cell):
    """Change the PNG's pixels but not its text form, as another machine's renderer would."""
    data, info, png = cell.outputs[0].data, PngImagePlugin.PngInfo(), io.BytesIO()
    info.add_text("Description", data["text/plain"])
    Image.new("RGB", (2, 2)).save(png, "PNG", pnginfo=info)
    data["image/png"] = base64.b64encode(png.getvalue()).decode()
    return data["image/png"]


def test_refresh_saves_no_run_specific_data(notebook, refreshed_text):
    assert find_violations(notebook) == []
    assert notebook.metadata.keys() == {"kernelspec", "language_info"}
    assert notebook.metadata.kernelspec.name == "python3"
    assert notebook.metadata.language_info == {"name": "python"}
    assert [output.text for output in notebook.cells[0].outputs] == ["ŷ\n1\n"]
    assert "iopub" not in refreshed_text


def test_alt_text_appears_in_exported_html(notebook):
    del notebook.cells[1].metadata["alt"]  # so that it can only come from the output
    page, _ = HTMLExporter(template_name="classic").from_notebook_node(notebook)
    assert 'alt="A rising line."' in page


def test_unchanged_notebook_is_not_written(notebook, tmp_path, capsys):
    replace_pixels(notebook.cells[1])
    path = save_notebook(notebook, tmp_path)
    before = path.read_bytes(), path.stat().st_mtime_ns
    with mpl.rc_context({"font.size": 12, "axes.grid": True}):  # the maintainer's own settings
        assert main([str(path)]) == 0
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert capsys.readouterr().out.endswith("unchanged\n")


def test_view_keeps_saved_data_and_image_but_gets_current_script(notebook, tmp_path):
    data = notebook.cells[4].outputs[0].data
    html = data["text/html"].replace(data["image/png"], replace_pixels(notebook.cells[4]))
    expected = re.sub(r'(?<="minimum_rss":)[\d.]+', "203.4417", html)  # other last digits
    data["text/html"] = expected.replace("<script>", "<script>/* an older version */")
    path = save_notebook(notebook, tmp_path)
    assert main([str(path)]) == 0
    assert nbformat.read(path, as_version=4).cells[4].outputs[0].data["text/html"] == expected


def test_changed_cells_are_saved_and_reported(notebook, tmp_path, capsys):
    del notebook.cells[4:]
    notebook.cells[0].source = notebook.cells[0].source.replace("1", "2")
    notebook.cells[2].source = "plt.plot([5, 4], linewidth=9);"  # the same text form
    notebook.cells[3].source += " * 0"
    stale_pngs = [replace_pixels(cell) for cell in notebook.cells[1:3]]
    path = save_notebook(notebook, tmp_path)
    assert main([str(path)]) == 0
    assert capsys.readouterr().out.endswith("changed Cell 0, Cell 1, Cell 2, Cell 3\n")
    cells = nbformat.read(path, as_version=4).cells
    assert cells[0].outputs[0].text == "ŷ\n2\n"
    assert not {cell.outputs[0].data["image/png"] for cell in cells[1:3]} & set(stale_pngs)
    assert cells[3].outputs[0].data["text/plain"] == "0.0"
    assert [cell.id for cell in cells] == [cell.id for cell in notebook.cells]


def test_redraw_replaces_unchanged_images(notebook, refreshed_text, tmp_path):
    replace_pixels(notebook.cells[1])
    path = save_notebook(notebook, tmp_path)
    assert main([str(path), "--redraw"]) == 0
    assert path.read_text(encoding="utf-8") == refreshed_text


def test_style_change_replaces_images(notebook, tmp_path, monkeypatch):
    def use_smaller_font():
        use_course_style()
        mpl.rc("font", size=9)

    del notebook.cells[2:]
    monkeypatch.setattr("tools.refresh.use_course_style", use_smaller_font)
    stale_png = replace_pixels(notebook.cells[1])
    path = save_notebook(notebook, tmp_path)
    assert main([str(path)]) == 0
    assert nbformat.read(path, as_version=4).cells[1].outputs[0].data["image/png"] != stale_png


def test_swapped_image_is_replaced(notebook, refreshed_text, tmp_path):
    first, second = (cell.outputs[0].data for cell in notebook.cells[1:3])
    first["image/png"] = second["image/png"]
    path = save_notebook(notebook, tmp_path)
    assert main([str(path)]) == 0
    assert path.read_text(encoding="utf-8") == refreshed_text


def test_failed_notebook_is_unmodified_and_others_are_refreshed(tmp_path, capsys):
    invalid_paths = [write_legacy_notebook(tmp_path / "a.ipynb", new_code_cell("1 / 0"))]
    for name, text in {"b": "not JSON", "c": "{}", "d": "[]"}.items():
        invalid_paths.append(tmp_path / f"{name}.ipynb")
        invalid_paths[-1].write_text(text)
    before = [path.read_bytes() for path in invalid_paths]
    valid_path = write_legacy_notebook(tmp_path / "e.ipynb", new_code_cell("6 * 7"))
    assert main([str(tmp_path / "absent.ipynb"), str(tmp_path)]) == 1
    assert [path.read_bytes() for path in invalid_paths] == before
    assert nbformat.read(valid_path, as_version=4).cells[0].outputs[0].data["text/plain"] == "42"
    errors = capsys.readouterr().err
    assert errors.count("was not modified") == 5
    assert "ZeroDivisionError" in errors


def test_concurrent_edit_is_preserved(tmp_path):
    path = write_legacy_notebook(
        tmp_path / "a.ipynb", new_code_cell("open('a.ipynb', 'w').write('my edit')")
    )
    assert main([str(path)]) == 1
    assert path.read_text() == "my edit"


def test_list_notebooks_recurses_but_skips_checkpoints(tmp_path):
    for directory in ("solutions", ".ipynb_checkpoints"):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "a.ipynb").touch()
    assert list_notebooks(tmp_path) == [tmp_path / "solutions" / "a.ipynb"]
