"""Record the files that a command wrote, so that it never overwrites or removes a user's file."""

import json
import os
import shutil
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import msgspec

TEMPORARY_PREFIX = ".mlr-partial"


class Manifest:
    """The JSON file at `path`: {POSIX path relative to it: the SHA-256 of each content written}."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: dict[str, list[str]] = {}

    def load_entries(self) -> None:
        """Read the file if it exists. Raise msgspec.DecodeError if it is damaged."""
        if self.path.exists():
            schema = dict[str, list[str] | dict[str, str]]  # 0.2.0 mapped each digest to a lesson
            entries = msgspec.json.decode(self.path.read_bytes(), type=schema)
            self.entries = {key: list(digests) for key, digests in entries.items()}

    def get_key(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.path.parent)).as_posix()

    def is_generated(self, path: Path) -> bool:
        """Return whether `path` was written through this manifest, and is unchanged since."""
        digests = self.entries.get(self.get_key(path), [])
        return path.is_file() and sha256(path.read_bytes()).hexdigest() in digests

    def write_files(self, files: Mapping[Path, bytes]) -> None:
        """Write `files`. Old and new digests are saved first, so an interrupted run can repeat."""
        new = {self.get_key(path): [sha256(content).hexdigest()] for path, content in files.items()}
        self._save_entries({key: self.entries.get(key, []) + new[key] for key in new})
        for path, content in files.items():
            if not has_content(path, content):
                write_atomically(path, content)
        self._save_entries(new)

    def _save_entries(self, entries: dict[str, list[str]]) -> None:
        self.entries |= entries
        write_atomically(self.path, json.dumps(self.entries, indent=1, sort_keys=True).encode())


def has_content(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path`, so that an interruption leaves either its old or its new content."""
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f"{TEMPORARY_PREFIX}{os.getpid()}")
    try:
        temporary_path.write_bytes(content)
        if path.exists():
            shutil.copymode(path, temporary_path)
        temporary_path.replace(path)
    except OSError as error:  # on Windows, when a spreadsheet has `path` open
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary_path.unlink(missing_ok=True)
