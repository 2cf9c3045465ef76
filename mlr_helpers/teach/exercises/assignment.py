"""An assignment: the ordered questions of a lesson, a TOML file or one question file."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import msgspec

from mlr_helpers.errors import (
    DataError,
    FileFormatError,
    Location,
    UnknownNameError,
    format_list,
    make_unknown_name_error,
)
from mlr_helpers.teach.course import get_lesson_id, read_lesson_title

from .question_files import BANK_DIRECTORY, NAME_PATTERN, QuestionFile
from .questions import Question
from .variants import PRACTICE, Part

LESSON_FILENAME = "assignment.toml"


class Listing(msgspec.Struct, forbid_unknown_fields=True):
    """The schema of an assignment file."""

    questions: list[str]
    title: str = ""
    introduction: str = ""


@dataclass(frozen=True)
class Section:
    """Consecutive questions of one file."""

    file: QuestionFile
    local_names: Sequence[str]
    prefix: str = ""  # such as "01/", because names are unique only within a lesson
    listed_heading: str = ""  # from the assignment's own file
    lesson_heading: str = ""  # from the file of a lesson that it includes

    @property
    def heading(self) -> str:
        """The Markdown that precedes the section."""
        return "\n\n".join(filter(None, [self.listed_heading, self.lesson_heading]))

    @property
    def names(self) -> list[str]:
        return [self.prefix + name for name in self.local_names]

    def generate(self, variant: str) -> Part:
        """Return the file's data, and this section's questions under their prefixed names."""
        # The prefix also seeds the data. Otherwise 01/plot and 04/plot would have the same letter.
        part = self.file.generate(f"{variant}/{self.prefix}" if self.prefix else variant)
        questions = {question.name: question for question in part.questions}
        if missing_names := set(self.local_names) - questions.keys():
            raise self.file.make_error(f"Some variants lack {format_list(missing_names)}.")
        part.questions = [questions[name] for name in self.local_names]
        for question in part.questions:
            question.name = self.prefix + question.name
            question.needs = [self.prefix + name for name in question.needs]
        return part


@dataclass(frozen=True)
class Assignment:
    """`id` seeds the variants, `name` is for file names, and `identifier` loads it again."""

    id: str
    name: str
    sections: Sequence[Section]
    heading: str = ""
    introduction: str = ""
    identifier: str = ""
    is_lesson: bool = False

    @property
    def title(self) -> str:
        return read_lesson_title(self.name) if self.is_lesson else self.heading

    @cached_property
    def questions(self) -> list[Question]:
        """The questions of the practice variant. Their numbers count from 1."""
        return self.generate_questions(PRACTICE)

    @property
    def max_score(self) -> int:
        return sum(question.marks for question in self.questions)

    def generate_questions(self, variant: str) -> list[Question]:
        return [item for section in self.sections for item in section.generate(variant).questions]

    def generate_variant(self, variant: str) -> Part:
        """Return all the parts as one, with prefixed names."""
        merged = Part([])
        for section in self.sections:
            part, prefix = section.generate(variant), section.prefix
            merged.questions = [*merged.questions, *part.questions]
            merged.tables |= {prefix + name: item for name, item in part.tables.items()}
            merged.givens |= {prefix + name: item for name, item in part.givens.items()}
            merged.files |= {prefix + name: item for name, item in part.files.items()}
        return merged

    def select(self, names: Iterable[str]) -> Assignment:
        """Return only the questions in `names`. A heading stays while a question is under it."""
        names, sections, omitted = set(names), [], None
        for section in self.sections:
            if omitted and not section.listed_heading:
                section = replace(section, listed_heading=omitted.listed_heading)
                if omitted.prefix == section.prefix and not section.lesson_heading:
                    section = replace(section, lesson_heading=omitted.lesson_heading)
            if kept := [name for name in section.local_names if section.prefix + name in names]:
                sections.append(replace(section, local_names=kept))
            omitted = None if kept else section
        return replace(self, sections=sections)

    def select_medium(self, medium: str) -> tuple[Assignment, list[Question]]:
        """Return the questions that suit `medium` with all that they need, and the others."""
        names: set[str] = set()
        for question in self.questions:
            if medium in question.media and names.issuperset(question.needs):
                names.add(question.name)
        if not names:
            raise FileFormatError(f"No question of {self.identifier} has {medium!r} in `media`.")
        return self.select(names), [item for item in self.questions if item.name not in names]


@cache
def find_lesson_directories() -> dict[str, Path]:
    paths = sorted(BANK_DIRECTORY.glob(f"*/{LESSON_FILENAME}"))
    return {get_lesson_id(path.parent.name): path.parent for path in paths}


def list_lesson_ids() -> list[str]:
    return list(find_lesson_directories())


def find_lesson_id(identifier: str) -> str | None:
    """Return "01" for "1", "01" or "01_by_hand", and None if there is no such lesson."""
    for lesson_id, directory in find_lesson_directories().items():
        if identifier.zfill(2) in (lesson_id, directory.name):
            return lesson_id
    return None


def load_assignment(identifier: str | Path) -> Assignment:
    """Return the lesson, the `.toml` file or the `.py` question file that `identifier` names."""
    path = Path(identifier)
    if (suffix := path.suffix.lower()) not in (".toml", ".py"):
        return load_lesson(str(identifier))
    validate_stem(path)
    listing = read_listing(path) if suffix == ".toml" else Listing([path.name])
    try:
        sections = resolve_entries(listing.questions, path.parent, is_lesson=False)
        title = listing.title or path.stem
        assignment = Assignment(
            path.stem, path.stem, sections, title, listing.introduction, str(path)
        )
        validate_order(assignment)
    except DataError as error:
        error.diagnostic = replace(
            error.diagnostic, location=error.diagnostic.location or Location(str(path))
        )
        raise
    return assignment


@cache
def load_lesson(identifier: str) -> Assignment:
    if (lesson_id := find_lesson_id(identifier)) is None:
        raise UnknownNameError(
            f"There is no lesson {identifier!r}. Choose from {', '.join(list_lesson_ids())}, or "
            "give the name of a file with its suffix."
        )
    directory = find_lesson_directories()[lesson_id]
    listing = read_listing(directory / LESSON_FILENAME)
    sections = resolve_entries(listing.questions, directory, is_lesson=True)
    return Assignment(
        lesson_id, directory.name, sections, listing.title, listing.introduction, lesson_id, True
    )


def read_listing(path: Path) -> Listing:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Listing)
    except ValueError as error:
        raise FileFormatError(
            f'{error}. An assignment is a UTF-8 file with lines such as `title = "Week 3"` and '
            '`questions = ["01/sums", "04"]`.',
            Location(str(path)),
        ) from None


def validate_stem(path: Path) -> None:
    if find_lesson_id(path.stem) or not NAME_PATTERN.fullmatch(path.stem):
        raise FileFormatError(
            f"Rename {path}. Its name must differ from every lesson's, and may have only letters, "
            "digits, spaces, dots, hyphens and underscores."
        )


def resolve_entries(entries: Sequence[str], directory: Path, is_lesson: bool) -> list[Section]:
    """Return the sections that `entries` name. Paths are relative to `directory`."""
    sources: dict[str, list[Section]] = {}
    sections: list[Section] = []
    headings: list[str] = []
    for entry in map(str.strip, entries):
        if entry.startswith("## "):
            headings.append(entry)
            continue
        has_name = "/" in entry and not entry.lower().endswith(".py")
        source, name = entry.rsplit("/", 1) if has_name else (entry, "")
        if source not in sources:
            sources[source] = load_source(source, directory, is_lesson)
        for section in select_question(sources[source], name) if has_name else sources[source]:
            append_section(sections, replace(section, listed_heading="\n\n".join(headings)))
            headings = []
    if headings or not sections:
        raise FileFormatError("`questions` must end with a question, a lesson or a file.")
    return sections


def load_source(source: str, directory: Path, is_lesson: bool) -> list[Section]:
    """Return all the questions of a lesson or of a question file."""
    if source.lower().endswith(".py"):
        if not (path := directory / source).is_file():
            raise make_unknown_name_error(
                "question file", source, sorted(item.name for item in path.parent.glob("*.py"))
            )
        validate_stem(path)
        return [build_section(QuestionFile(path), "" if is_lesson else f"{path.stem}/")]
    lesson = load_lesson(source)
    return [
        Section(item.file, item.local_names, f"{lesson.id}/", lesson_heading=item.heading)
        for item in lesson.sections
    ]


def build_section(file: QuestionFile, prefix: str) -> Section:
    if not file.questions:
        raise file.make_error("`generate` returns no question.")
    return Section(file, [question.name for question in file.questions], prefix)


def select_question(sections: Sequence[Section], local_name: str) -> list[Section]:
    for section in sections:
        if local_name in section.local_names:
            return [replace(section, local_names=[local_name], lesson_heading="")]
    names = [name for section in sections for name in section.names]
    raise make_unknown_name_error("question", sections[0].prefix + local_name, names)


def append_section(sections: list[Section], section: Section) -> None:
    """Append `section`, or extend the last one, so that shared data are displayed once."""
    if sections and sections[-1].file.path == section.file.path and not section.heading:
        names = [*sections[-1].local_names, *section.local_names]
        sections[-1] = replace(sections[-1], local_names=names)
    else:
        sections.append(section)


def validate_order(assignment: Assignment) -> None:
    """Raise if a name is repeated, or if a question does not follow those that it needs."""
    questions = {question.name: question for question in assignment.questions}
    listed_names: set[str] = set()
    own_paths: dict[str, Path] = {}
    for section in assignment.sections:
        path = section.file.path
        if section.file.is_own and own_paths.setdefault(path.stem, path) != path:
            raise FileFormatError(f"{path} and {own_paths[path.stem]} need different names.")
        for index, name in enumerate(section.names):
            if name in listed_names:
                raise FileFormatError(f"The question {name!r} is listed twice.")
            listed_names.add(name)
            if missing := [n for n in questions[name].needs if n not in section.names[:index]]:
                choices = build_section(section.file, section.prefix).names
                raise FileFormatError(
                    f"{name!r} needs {format_list(missing)} before it, with no heading or other "
                    f"part between. The questions of its part are {format_list(choices)}."
                )


def restore_assignment(
    assignment_id: str, names: Sequence[str], files: Mapping[str, QuestionFile]
) -> Assignment:
    """Return the assignment of a student's handout, which has prefixed `names` and own `files`."""
    sections: list[Section] = []
    for source, _, local_name in (name.partition("/") for name in names):
        if source in files:
            candidates = [build_section(files[source], f"{source}/")]
        else:
            candidates = load_source(source, Path(), is_lesson=False)
        append_section(sections, *select_question(candidates, local_name))
    return Assignment(assignment_id, assignment_id, sections)
