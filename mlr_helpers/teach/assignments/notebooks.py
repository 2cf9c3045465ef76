"""Write an assignment as a notebook: blank or worked, for self-study or as a handout's template."""

import hashlib
import json
import re
from collections.abc import Iterator

from nbformat import NotebookNode, v4

from mlr_helpers.teach.exercises.assignment import Assignment, Section
from mlr_helpers.teach.exercises.cells import SELF_STUDY_TAG, QuestionText, read_texts
from mlr_helpers.teach.exercises.execution import IMPORTS
from mlr_helpers.teach.exercises.questions import Choice, Lettered, Question
from mlr_helpers.text import escape_markdown

from .solutions import strip_solution

DIGEST_KEY = "source_digest"  # in a self-study notebook's metadata, to detect edits
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
NAME_ARGUMENT_PATTERN = re.compile(r"""\bsheet\.(table|given|file|choices|letter|check)\(\s*["']""")
INSTRUCTIONS = """\
Put each answer in place of the dots, `...`, and run the cell. The `sheet.check` line below your
answer responds at once, and you may try as often as you like. Give a number as a decimal, a
fraction or a calculation: more digits than a question asks for do no harm."""
LINKS = """\
[The lesson](../{name}.ipynb) · [Blank exercises](../exercises/{name}.ipynb) ·
[Worked solutions](../solutions/{name}.ipynb)

For fresh numbers, add any word to the last line of the next cell: `Sheet("{id}", "again")`.
To see the working of a pencil question for your numbers, run `sheet.show_working` with the
question's name, as it is in `sheet.check`."""
CLOSING = """\
## Before you finish

Choose **Kernel → Restart Kernel and Run All Cells**, then save the notebook. The last cell lists
anything that is still unanswered."""
WRITTEN_ANSWER = '''\
# Write between the triple quotes. A person marks this answer.
answer = r"""
{text}
"""
sheet.check("{name}", answer)'''


def create_cell(cell_type: str, source: str, cell_id: str = "", **metadata: object) -> NotebookNode:
    """Return a cell without `nbformat.v4`'s validation, which is slow."""
    cell = NotebookNode(cell_type=cell_type, source=source, id=cell_id)
    cell.update({"outputs": [], "execution_count": None} if cell_type == "code" else {})
    cell.metadata = NotebookNode({key: value for key, value in metadata.items() if value})
    return cell


def copy_cell(cell: NotebookNode) -> NotebookNode:
    metadata = {key: cell.metadata.get(key) for key in ("alt", "tags")}
    return create_cell(cell.cell_type, cell.source, **metadata)


def build_notebook(assignment: Assignment, with_solutions: bool) -> NotebookNode:
    """Return the self-study notebook. The last line of its cell "setup" creates the sheet."""
    body: list[NotebookNode] = []
    questions = {question.name: question for question in assignment.questions}
    texts = read_texts(assignment)
    for section, text in zip(assignment.sections, texts, strict=True):
        cells = [create_cell("markdown", section.heading)] if section.heading else []
        cells += map(copy_cell, text.introduction)
        for item in text.questions:
            cells += iterate_question_cells(section, questions[item.name], item, with_solutions)
        for cell in cells:
            if cell.cell_type == "code":
                cell.source = NAME_ARGUMENT_PATTERN.sub(rf"\g<0>{section.prefix}", cell.source)
        body += cells
    solutions = [item.solution_code for text in texts for item in text.questions]
    heading = assignment.heading if assignment.is_lesson else escape_markdown(assignment.heading)
    opening = "\n\n".join(filter(None, [f"# {heading}", assignment.introduction.strip()]))
    links = LINKS.format(name=assignment.name, id=assignment.id)
    cells = [
        create_cell("markdown", f"{opening}\n\n{INSTRUCTIONS}", "title"),
        create_cell("markdown", links, "links", tags=[SELF_STUDY_TAG]),
        build_setup_cell(assignment.id, "\n".join([*solutions, *(cell.source for cell in body)])),
        *body,
        create_cell("markdown", CLOSING, "finish-text"),
        create_cell("code", "sheet.progress()", "finish"),
    ]
    for index, cell in enumerate(cells):
        cell.id = cell.id or f"cell-{index}"
    notebook = v4.new_notebook(metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}})
    notebook.cells = cells
    notebook.metadata[DIGEST_KEY] = hash_sources(notebook)
    return notebook


def build_setup_cell(assignment_id: str, code: str) -> NotebookNode:
    """Return the cell that imports NumPy and the modules that `code` uses."""
    *optional_names, _ = IMPORTS
    names = [name for name in optional_names if name == "np" or re.search(rf"\b{name}\.\w", code)]
    source = "\n".join(IMPORTS[name] for name in names) + (
        f"\n\n{IMPORTS['mlr']}\nfrom mlr_helpers.teach.exercises import Sheet\n\n"
        "mlr.use_course_style()\nnp.set_printoptions(suppress=True, linewidth=100)\n"
        f'sheet = Sheet("{assignment_id}")'
    )
    return create_cell("code", source, "setup")


def iterate_question_cells(
    section: Section, question: Question, text: QuestionText, with_solutions: bool
) -> Iterator[NotebookNode]:
    name = question.local_name
    heading = escape_markdown(text.heading) if section.file.is_own else text.heading
    prompt = list(map(copy_cell, text.prompt))
    if prompt and prompt[0].cell_type == "markdown" and not prompt[0].metadata:
        heading += f"\n\n{prompt.pop(0).source}"
    yield create_cell("markdown", f"### {heading}")
    yield from prompt
    if isinstance(question, Lettered):
        yield create_cell("code", f'sheet.choices("{name}")')
    if text.answer is None:
        placeholder = "See the model answer below." if with_solutions else "..."
        answer = create_cell("code", WRITTEN_ANSWER.format(text=placeholder, name=name))
    else:
        answer = copy_cell(text.answer)
        with section.file.locate_errors(answer.source):
            blank_source = strip_solution(answer.source)
        answer.source = answer.source if with_solutions else blank_source
    if isinstance(question, Lettered):
        form = "letter" if isinstance(question, Choice) else 'letters, as in "B, A",'
        answer.source = f"# Give the {form} in quotes.\n{answer.source}"
    answer.id = "" if section.prefix else name
    yield answer
    if with_solutions and text.working:
        yield create_cell("code", f'sheet.show_working("{name}")', tags=[SELF_STUDY_TAG])
    if with_solutions:
        yield from map(copy_cell, text.explanation)
    if with_solutions and text.rubric:
        yield create_cell("markdown", f"**Rubric**\n\n{text.rubric}")


def hash_sources(notebook: NotebookNode) -> str:
    sources = [source for cell in notebook.cells if (source := cell.source.strip())]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]
