"""Write a site's files, and remove those of an earlier build, without touching any other file."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from mlr_helpers.errors import InvalidArgumentError, format_list
from mlr_helpers.teach.manifest import Manifest, has_content

MANIFEST_FILENAME = ".mlr-site.json"


def write_site(files: Mapping[str, bytes], directory: Path) -> None:
    """Make `files` the site in `directory`. If that would lose a user's file, change nothing."""
    if directory.exists() and not directory.is_dir():
        raise InvalidArgumentError(f"{directory} is a file. Give a directory for the site.")
    manifest, root = Manifest(directory / MANIFEST_FILENAME), directory.resolve()
    try:
        manifest.load_entries()
    except msgspec.DecodeError:
        cause = f"{manifest.path} is damaged, so the site's own files are unknown."
        raise InvalidArgumentError(f"{cause} Give another directory.") from None
    stale = {
        name
        for name in manifest.entries.keys() - files.keys()
        if (root / name).parent.resolve().is_relative_to(root)
    }
    # An identical file that another program wrote stays out of the manifest, so is never removed.
    foreign = [
        name
        for name in sorted({*files, *stale})
        if (path := directory / name).is_symlink()
        or (path.exists() and not manifest.is_generated(path))
    ]
    conflicts = [n for n in foreign if n in stale or not has_content(directory / n, files[n])]
    parents = {parent for name in files for parent in Path(name).parents}
    conflicts += [parent.as_posix() for parent in parents if (directory / parent).is_file()]
    if conflicts:
        raise InvalidArgumentError(
            f"The site would replace or remove {format_list(conflicts, 5)} in {directory}, which "
            "it did not write or which changed since. Move them, or give another directory.",
            code="foreign_files",
        )
    for name in stale:
        (directory / name).unlink(missing_ok=True)
        del manifest.entries[name]
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it is not empty
                (directory / parent).rmdir()
    manifest.write_files({directory / name: files[name] for name in files if name not in foreign})
