"""The calculator's files: pinned npm packages, downloaded once, and the code that Pyodide runs."""

import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pooch

from mlr_helpers.derivation import list_portable_files
from mlr_helpers.errors import FileFormatError
from mlr_helpers.plots.view import read_script
from mlr_helpers.rendering.math_font import build_math_stylesheet

from ..archive import PACKAGE_DIRECTORY, build_zip

DIRECTORY = Path(__file__).parent
DOWNLOAD_TIMEOUT = 300  # seconds
# (name, version, SHA-256 of the tarball): the files to publish
PACKAGES = {
    ("pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"): [
        "pyodide.mjs",
        "pyodide.asm.mjs",
        "pyodide.asm.wasm",
        "python_stdlib.zip",
        "pyodide-lock.json",
    ],
    ("temml", "0.14.0", "6be7cc75cd61af39a98fd1d88146732818b042ae665963cf0473b44a44b090e2"): [
        "dist/temml.min.js",
        "dist/Temml-Local.css",
        "dist/Temml.woff2",
        "LICENSE",
    ],
    ("marked", "18.4.6", "9cda4c6a6510190c223aeb994d66070513327cab7883c56abb4080487f562074"): [
        "lib/marked.umd.js",
        "LICENSE",
    ],
}
PYTHON_FILES = [*list_portable_files(), DIRECTORY / "paste.py", DIRECTORY / "session.py"]
MATH_CHARACTERS = "".join(map(chr, range(32, 127))) + "−±×·⋅≈≤≥∗′Σθαˆ¯‾⊤⋯⋮⋱…²\N{NO-BREAK SPACE}"


def download_package(name: str, version: str, digest: str) -> str:
    """Return the path of a cached tarball. npm, if installed, applies the user's settings."""
    file_name = f"{name}-{version}.tgz"

    def run_npm_pack(_url: str, output_file: str, *_: object) -> None:
        if not npm:
            cause = f"Downloading {file_name} needs npm. Install Node.js, which includes it."
            raise FileFormatError(cause, code="download")
        directory = Path(output_file).with_suffix(".npm")
        directory.mkdir()
        try:
            command = [npm, "pack", f"{name}@{version}", "--fetch-retries=0"]
            subprocess.run(
                command, cwd=directory, check=True, capture_output=True, timeout=DOWNLOAD_TIMEOUT
            )
            (directory / file_name).replace(output_file)
        finally:
            shutil.rmtree(directory)

    registry = os.environ.get("NPM_CONFIG_REGISTRY", "").rstrip("/")
    cache = os.environ.get("MLR_CACHE_DIR") or pooch.os_cache("mlr-helpers")
    npm = shutil.which("npm")
    downloader = run_npm_pack if npm or not registry else None
    try:
        url = f"{registry}/{name}/-/{file_name}"
        return pooch.retrieve(url, digest, file_name, cache, downloader=downloader)
    except (OSError, subprocess.SubprocessError) as error:
        cause = f"{file_name} could not be downloaded from the npm registry to {cache}"
        raise FileFormatError(f"{cause} ({type(error).__name__}).", code="download") from error
    except FileFormatError:  # a ValueError, but not from the digest
        raise
    except ValueError as error:
        cause = f"The download of {file_name} does not have its pinned SHA-256."
        raise FileFormatError(cause, code="download") from error


def build_assets() -> dict[str, bytes]:
    """Return the calculator's files by path. Raise FileFormatError if a download fails."""
    pooch.get_logger().setLevel("WARNING")
    files = {path.name: path.read_bytes() for path in (DIRECTORY / "static").iterdir()}
    for (name, version, digest), members in PACKAGES.items():
        with tarfile.open(download_package(name, version, digest)) as archive:
            for member in members:
                file = archive.extractfile(f"package/{member}")
                assert file is not None
                files[f"{name}/{Path(member).name}"] = file.read()
    names = {path.relative_to(PACKAGE_DIRECTORY.parent).as_posix(): path for path in PYTHON_FILES}
    files["python.zip"] = build_zip({name: path.read_bytes() for name, path in names.items()})
    files["view.js"] = f"function activateViews() {{\n{read_script()}\n}}\n".encode()
    style = build_math_stylesheet(f"<math>{MATH_CHARACTERS}</math>")
    files["math.css"] = style.removeprefix("<style>").removesuffix("</style>").encode()
    return files
