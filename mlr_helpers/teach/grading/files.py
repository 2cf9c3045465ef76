"""List the submitted files in a directory or a zip. A zip is read in place, and never extracted."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import filterfalse
from pathlib import Path

from mlr_helpers.errors import DataError, FileFormatError, InvalidArgumentError, LimitError
from mlr_helpers.teach.manifest import TEMPORARY_PREFIX

MANIFEST_FILENAME = ".mlr-written.json"  # in a report's directory, and with a prefix beside it
MAX_FILE_BYTES = 100 * 10**6
MAX_ZIP_ENTRIES = 20_000
MAX_UNPACKED_BYTES = 4 * 10**9
IGNORED_PATTERN = re.compile(
    r"\.ipynb_checkpoints|__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|\.git"
    rf"|{re.escape(TEMPORARY_PREFIX)}\d*|.*_(canvas|moodle)_feedback(\.\w+)*\.zip"
    rf"|\..*{re.escape(MANIFEST_FILENAME)}"
)
# zipfile raises RuntimeError for a password, and the others for damage.
READ_ERRORS = (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class SubmittedFile:
    """A file that can be read until the next one is listed."""

    path: str  # relative to the submissions, with /
    size: int = 0
    read_bytes: Callable[[int], bytes] = bytes  # returns at most that many, from the start
    error: str = ""  # why it cannot be read


def iterate_files(location: Path) -> Iterator[SubmittedFile]:
    """Yield the files in `location` and in its zips, except system files and earlier reports."""
    if location.is_dir():
        return _iterate_directory(location)
    if location.is_file() and location.suffix.lower() == ".ipynb":
        size = location.stat().st_size
        name = location.name.encode(errors="replace").decode()
        return iter([SubmittedFile(name, size, partial(_read_file, location))])
    if not (location.is_file() and zipfile.is_zipfile(location)):
        raise InvalidArgumentError(f"{location} is not a directory, a notebook or a complete zip.")
    return ZipReader().iterate_entries(location, "", str(location))


def describe_read_error(error: Exception) -> str:
    if isinstance(error, DataError):
        return str(error).removesuffix(".")
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be opened ({error.strerror})"
    return "its zip data are damaged or have a password"


def _iterate_directory(directory: Path) -> Iterator[SubmittedFile]:
    paths: list[Path] = []
    errors: list[OSError] = []
    for parent, subdirectories, filenames in os.walk(directory, onerror=errors.append):
        is_report = MANIFEST_FILENAME in filenames
        for names in (subdirectories, filenames):
            names[:] = [] if is_report else filterfalse(IGNORED_PATTERN.fullmatch, names)
        paths += [Path(parent, name) for name in filenames]
    # A directory that cannot be opened is listed too, so that it is reported as unreadable.
    for path in sorted(paths + [Path(error.filename) for error in errors]):
        name = path.relative_to(directory).as_posix().encode(errors="replace").decode()
        try:
            if not path.is_file():
                yield SubmittedFile(name, error="it is not a readable file")
            elif path.suffix.lower() == ".zip":
                yield from ZipReader().iterate_entries(path, f"{name}/", "it")
            else:
                yield SubmittedFile(name, path.stat().st_size, partial(_read_file, path))
        except READ_ERRORS as error:
            yield SubmittedFile(name, error=describe_read_error(error))


def _read_file(path: Path, size: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(size)


class ZipReader:
    """Reads one zip, and the zips directly inside it. They share the limits."""

    def __init__(self) -> None:
        self.entry_count = self.unpacked_bytes = 0

    def iterate_entries(
        self, file: Path | BytesIO, prefix: str, subject: str
    ) -> Iterator[SubmittedFile]:
        """Yield the entries of `file`, with `prefix` on each path. Errors name it as `subject`."""
        try:
            archive = zipfile.ZipFile(file)
        except zipfile.BadZipFile, NotImplementedError, ValueError:
            raise FileFormatError(f"{subject} is a damaged zip file.") from None
        with archive:
            self._check_limits(archive.infolist(), subject)
            for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
                path = prefix + entry.filename.replace("\\", "/")
                if path.endswith("/") or any(map(IGNORED_PATTERN.fullmatch, path.split("/"))):
                    continue
                read_bytes = partial(_read_entry, archive, entry)
                is_zip = path.lower().endswith(".zip") and entry.file_size <= MAX_FILE_BYTES
                if not (is_zip and isinstance(file, Path)):
                    yield SubmittedFile(path, entry.file_size, read_bytes)
                    continue
                try:  # one student's zip must not stop the class's grading
                    content = BytesIO(read_bytes(entry.file_size))
                    yield from self.iterate_entries(content, f"{path}/", "it")
                except READ_ERRORS as error:
                    yield SubmittedFile(path, error=describe_read_error(error))

    def _check_limits(self, entries: list[zipfile.ZipInfo], subject: str) -> None:
        entry_count = self.entry_count + len(entries)
        unpacked_bytes = self.unpacked_bytes + sum(entry.file_size for entry in entries)
        if entry_count > MAX_ZIP_ENTRIES:
            raise LimitError(f"{subject} exceeds the limit of {MAX_ZIP_ENTRIES:,} zip entries.")
        if unpacked_bytes > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES / 10**9:g} GB"
            raise LimitError(f"{subject} exceeds the limit of {limit} unpacked.")
        self.entry_count, self.unpacked_bytes = entry_count, unpacked_bytes


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, size: int) -> bytes:
    # zipfile bounds the output of only these methods, so others could exceed the declared size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileFormatError("its zip compression method is not Deflate. Unzip it first.")
    with archive.open(entry) as stream:
        return stream.read(size)
