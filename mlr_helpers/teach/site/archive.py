"""The course as a zip file, from which a reader of the site can run the notebooks."""

from collections.abc import Mapping
from importlib.metadata import metadata
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from mlr_helpers.rendering.templates import render_template

PACKAGE_DIRECTORY = Path(__file__).parents[2]
ARCHIVE_PATH = "downloads/mlr-course.zip"


def build_zip(files: Mapping[str, bytes]) -> bytes:
    """Return a zip file that depends only on `files`, so that a rebuild does not change it."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            member = ZipInfo(name)
            member.external_attr = 0o644 << 16  # the file's mode
            archive.writestr(member, content, ZIP_DEFLATED)
    return buffer.getvalue()


def build_course_zip(course_files: Mapping[str, bytes], include_solutions: bool) -> bytes:
    """Return the package and `course_files` in the layout of a clone, which pip can install."""
    files = {f"notebooks/{name}": content for name, content in course_files.items()}
    for path in PACKAGE_DIRECTORY.rglob("*"):
        name = path.relative_to(PACKAGE_DIRECTORY.parent)
        is_generated = any(part.startswith((".", "__pycache__")) for part in name.parts)
        if path.is_file() and not is_generated and name.parts[1] != "notebooks":
            content = path.read_bytes()
            if "bank" in name.parts and not include_solutions:
                # A notebook needs only a question file's generator, which precedes its cells.
                content = content.partition(b"\n# %%")[0]
            files[name.as_posix()] = content
    # An installed package has no pyproject.toml, only the metadata from it.
    project = render_template("teach/site/project.toml", metadata=metadata("mlr-helpers"))
    files["pyproject.toml"] = project.encode()
    return build_zip({f"mlr-course/{name}": content for name, content in files.items()})
