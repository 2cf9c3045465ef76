"""Guarantees of the package as a whole: error display, start-up imports and docstrings."""

import inspect
import re
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_notebook

import mlr_helpers as mlr
from mlr_helpers import kernel
from mlr_helpers.cli.main import main
from tools.refresh import ROOT, execute_notebook


def test_kernel_shows_traceback_only_for_other_errors(tmp_path):
    sources = [
        "import mlr_helpers as mlr\nmlr.fit(mlr.load('houses'), 'price', ['aera'])",
        "def parse_count():\n    raise ValueError('invalid count')\nparse_count()",
    ]
    cells = [new_code_cell(source, metadata={"tags": ["raises-exception"]}) for source in sources]
    notebook = new_notebook(cells=cells)
    execute_notebook(notebook, tmp_path)  # unlike a refresh, this keeps the kernel's tracebacks

    [data_error], [value_error] = (cell.outputs for cell in notebook.cells)
    assert data_error.traceback == [f"UnknownNameError: {data_error.evalue}"]
    assert "Did you mean 'area'?" in data_error.evalue
    assert "\n" not in data_error.evalue
    assert any("parse_count" in frame for frame in value_error.traceback)


@pytest.mark.parametrize("source", ["mlr start", "use_course_style"])
def test_name_error_is_legible_and_suggests_the_cells_above(tmp_path, monkeypatch, source):
    if source == "mlr start":
        monkeypatch.setenv("PYTHONSTARTUP", kernel.__file__)
    failing = [new_code_cell("print(model)", metadata={"tags": ["raises-exception"]}) for _ in "ab"]
    setup = new_code_cell("import mlr_helpers as mlr\nmlr.use_course_style()")
    execute_notebook(notebook := new_notebook(cells=[failing[0], setup, failing[1]]), tmp_path)

    for cell, hint_count in zip(notebook.cells[::2], [source == "mlr start", 1], strict=True):
        error, *streams = cell.outputs
        assert "print(model)" in re.sub(r"\x1b\[[\d;]*m", "", "".join(error.traceback))
        assert "".join(stream.text for stream in streams).count("Run the cells above") == hint_count


def test_version_is_the_latest_in_the_changelog(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    release = re.search(r"^## (.+)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.M)[1]
    assert capsys.readouterr().out == f"mlr {release}\n"


@pytest.mark.parametrize("name", mlr.__all__)
def test_public_name_has_docstring_example(name):
    _, _, examples = inspect.cleandoc(getattr(mlr, name).__doc__).partition("Examples\n--------")
    assert ">>> " in examples


def test_help_imports_no_scientific_library():
    script = """
import sys
from mlr_helpers.cli.main import main
try:
    main(["--help"])
finally:
    print(*sys.modules, file=sys.stderr)
"""
    process = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    modules = set(process.stderr.split())
    assert process.stdout.startswith("usage: mlr")
    assert "mlr_helpers.cli.main" in modules
    assert not modules & {"pandas", "numpy", "scipy", "matplotlib", "sklearn"}
