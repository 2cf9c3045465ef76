"""No lesson introduces too many terms, and each glossary term is in bold where it is defined."""

import re

import pytest

from mlr_helpers.teach.course import NOTEBOOK_DIRECTORY, list_deck_notebooks
from tools.prose import extract_bold_phrases

from .test_links import START_PATH, read_markdown

MAX_NEW_TERMS = 30
GLOSSARY_ROW = re.compile(r"^\| (.+?) \|.*\]\((\w+\.ipynb)[^)]*\) \|$", re.MULTILINE)


def normalize_term(term):
    """Return `term` in lower case, without a parenthesized qualifier or plural endings."""
    return re.sub(r" \(.*\)|s\b", "", " ".join(term.casefold().split()))


def read_bold_terms(notebook):
    """Return the bold phrases of `notebook`, except those that are sentences or labels."""
    phrases = extract_bold_phrases(read_markdown(notebook))
    return {normalize_term(phrase) for phrase in phrases if not phrase.endswith((".", ":", "?"))}


@pytest.fixture(scope="module")
def glossary():
    """Return the glossary's terms, by the notebook that their rows link to."""
    _, table = read_markdown(START_PATH).split("\n## Glossary\n")
    rows = GLOSSARY_ROW.findall(table)
    assert len(rows) == table.count("\n| ") - 1  # every row but the header
    terms_by_notebook = {}
    for terms, file_name in rows:
        notebook_terms = terms_by_notebook.setdefault(NOTEBOOK_DIRECTORY / file_name, set())
        notebook_terms.update(map(normalize_term, terms.split(", ")))
    return terms_by_notebook


@pytest.mark.parametrize("lesson", list_deck_notebooks(), ids=lambda lesson: lesson.stem)
def test_lesson_introduces_at_most_30_terms(lesson, glossary):
    # A term that the glossary credits to the lesson counts even if it is not in bold.
    defined_elsewhere = set().union(*(glossary[file] for file in glossary if file != lesson))
    new_terms = (read_bold_terms(lesson) - defined_elsewhere) | glossary[lesson]
    assert len(new_terms) <= MAX_NEW_TERMS, sorted(new_terms)


def test_glossary_term_is_bold_in_the_notebook_that_defines_it(glossary):
    missing_terms = {
        notebook.name: sorted(missing)
        for notebook, terms in glossary.items()
        if (missing := terms - read_bold_terms(notebook))
    }
    assert missing_terms == {}
