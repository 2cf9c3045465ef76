"""`mlr start`: copy the course to a directory, and open it in JupyterLab."""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

from mlr_helpers import kernel
from mlr_helpers.errors import InvalidArgumentError, format_list
from mlr_helpers.teach import course

DEFAULT_DIRECTORY_NAME = "mlr-course"
# Only a settings file, and no option, disables JupyterLab's prompt about news notifications.
SETTINGS_DIRECTORY = Path(__file__).parent / "lab_settings"
LAB_OPTIONS = [
    f"--LabApp.default_url=/lab/tree/{course.START_PAGE}",
    "--ServerApp.answer_yes=True",  # one Ctrl+C stops it
    # The defaults of these three options make network requests.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = f"a clone's notebooks, or else ~/{DEFAULT_DIRECTORY_NAME}"
    directory_help = f"where to copy the course (default: {default})"
    parser.add_argument("directory", nargs="?", type=Path, metavar="DIR", help=directory_help)
    parser.add_argument("--no-launch", action="store_true", help="only copy the course")
    parser.add_argument("--no-browser", action="store_true", help="only print the URL to open")
    parser.add_argument("--port", type=int, help="the port that JupyterLab listens on")


def run_command(arguments: argparse.Namespace) -> int:
    if arguments.directory or not (directory := find_existing_course()):
        directory = (arguments.directory or Path.home() / DEFAULT_DIRECTORY_NAME).expanduser()
        copy_course(directory)
    print(f"The course is in {directory.resolve()}", flush=True)
    options = ["--no-browser"] if arguments.no_browser else []
    if arguments.port is not None:
        options.append(f"--port={arguments.port}")
    return 0 if arguments.no_launch else launch_jupyterlab(directory, options)


def find_existing_course() -> Path | None:
    """Return the course in the working directory, or in the clone that this package runs from."""
    is_clone = course.NOTEBOOK_DIRECTORY != course.PACKAGED_DIRECTORY
    return course.find_local_course() or (course.NOTEBOOK_DIRECTORY if is_clone else None)


def copy_course(directory: Path) -> None:
    """Copy each file that `directory` lacks. An existing file may hold a learner's work."""
    if directory.is_file():
        raise InvalidArgumentError(f"{directory} is a file. Give a directory for the course.")
    if course.NOTEBOOK_DIRECTORY.resolve() in directory.resolve().parents:
        raise InvalidArgumentError(f"{directory} is inside the course. Give a directory outside.")
    copied_count, kept_count, edited_names = 0, 0, []
    for name in [*course.COURSE_FILES, *course.EXAM_FILES]:
        if not (source := course.NOTEBOOK_DIRECTORY / name).is_file():
            continue
        target, content = directory / name, source.read_bytes()
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
            copied_count += 1
        except FileExistsError:
            kept_count += 1
            if not target.is_file() or target.read_bytes() != content:
                edited_names.append(name)
    print(f"Files copied: {copied_count}. Already there and kept: {kept_count}.")
    if edited_names:
        print(f"Your version of {format_list(edited_names)} differs from the course's.")
        print("To get a fresh copy of a file, rename yours and run this command again.")


def launch_jupyterlab(directory: Path, options: list[str]) -> int:
    """Run this Python's JupyterLab in `directory` until it is stopped."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options = [*options, "--allow-root"]  # in a container, root is often the only user
    print("Starting JupyterLab. To stop it, save your work and press Ctrl+C here.", flush=True)
    # -P: a learner's random.py or numpy.py in the directory must not be imported by the server.
    command = [sys.executable, "-P", "-m", "jupyterlab", "--ServerApp.root_dir=.", *LAB_OPTIONS]
    config_paths = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(SETTINGS_DIRECTORY)])
    environment = {"PYTHONSTARTUP": kernel.__file__, **os.environ}  # each kernel runs that file
    environment["JUPYTER_CONFIG_PATH"] = os.pathsep.join(config_paths)
    server = subprocess.Popen([*command, *options], cwd=directory, env=environment)
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    try:
        return server.wait()
    except KeyboardInterrupt:
        # The terminal also sent SIGINT to the server, which needs time to stop its kernels.
        try:
            server.wait(timeout=5)
        except subprocess.TimeoutExpired:
            server.terminate()
            server.wait()
        return 0
