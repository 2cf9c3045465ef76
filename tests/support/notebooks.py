"""Test helpers for executing notebooks, running `mlr`, and reading what it writes."""

import csv
import json
import zipfile
from contextlib import contextmanager
from copy import deepcopy
from unittest.mock import patch

import nbformat
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, NbvalKernelspecManager

from mlr_helpers.cli.main import main
from mlr_helpers.teach.exercises import Sheet
from mlr_helpers.teach.exercises.questions import Choice, Function

SETUP_CODE = """\
formatter = get_ipython().display_formatter
formatter.mimebundle_formatter.enabled = formatter.formatters["image/png"].enabled = {with_images}
%reset -f"""


@contextmanager
def start_kernel(directory):
    """Yield a function that returns an executed copy of a notebook. All calls share one kernel."""
    manager = AsyncKernelManager(
        kernel_name=CURRENT_ENV_KERNEL_NAME, kernel_spec_manager=NbvalKernelspecManager()
    )
    kernel_client = None

    def execute_notebook(notebook, allow_errors=False, with_images=True):
        """Without images, figures are built but not rendered, which is much faster."""
        nonlocal kernel_client
        notebook, setup = deepcopy(notebook), SETUP_CODE.format(with_images=with_images)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(setup))
        client = NotebookClient(notebook, km=manager, timeout=300, allow_errors=allow_errors)
        client.kc = kernel_client  # a new connection takes a fifth of a second
        try:
            client.execute(cwd=str(directory))
        finally:
            kernel_client = client.kc
        del notebook.cells[0]
        return notebook

    try:
        yield execute_notebook
    finally:
        if manager.has_kernel:
            kernel_client.stop_channels()
            run_sync(manager.shutdown_kernel)(now=True)


def answer_handout(handout, answers=None, typed_id=None, time=1e9):
    """Return `handout` with the records that a kernel would store, without starting one.

    `answers` maps a question's name to True (correct), False (incorrect) or a value. The default
    is every question correct. `time` is the timestamp of the checks.
    """
    notebook = nbformat.from_dict(json.loads(json.dumps(handout)))
    cell = next(cell for cell in notebook.cells if "\nsheet = Sheet(" in cell.source)
    cell.source = cell.source.replace('student_id = ""', f"student_id = {typed_id or ''!r}")
    lines = [line for line in cell.source.splitlines() if line.startswith(("student_id", "sheet"))]

    def store_output(bundle, raw, metadata):
        output = {"output_type": "display_data", "data": dict(bundle), "metadata": metadata or {}}
        cell.outputs.append(nbformat.from_dict(output))

    with patch("IPython.display.display", store_output), patch("time.time", lambda: time):
        exec("\n".join(lines), namespace := {"Sheet": Sheet})
        questions = namespace["sheet"]._questions
        for name, answer in (
            dict.fromkeys(questions, True) if answers is None else answers
        ).items():
            cell = next(cell for cell in notebook.cells if f'check("{name}"' in cell.source)
            namespace["sheet"].check(name, build_answer(questions[name], answer))
    return notebook


def build_answer(question, answer):
    if not isinstance(answer, bool):
        return answer
    if isinstance(question, Function):
        return question.key if answer else lambda *_: 1e12
    if isinstance(question, Choice):
        return question.right if answer else next(iter(question.wrong))
    return [value + (0 if answer else 1000) for value in question.get_expected_answer()]


def write_zip(path, files):
    """Write `files`, which maps each entry's name to bytes or a notebook."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return path


def run_cli(*argv):
    return main([str(argument) for argument in argv])


def write_roster(path, ids):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [[student_id, "A Student"] for student_id in ids]
        csv.writer(file).writerows([["student_id", "name"], *rows])
    return path


def read_gradebook(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def read_notebook(path):
    return nbformat.read(path, as_version=4)


def write_notebook(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
    return path


def get_cell(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)


def get_output_text(*cells):
    """Return the plain text of all outputs of `cells`."""
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs
    )
