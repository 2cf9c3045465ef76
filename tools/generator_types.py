"""Run mypy on the generators of the question files, whose other cells are notebook code."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mlr_helpers.teach.exercises.question_files import BANK_DIRECTORY, QuestionFile


def main() -> int:
    with TemporaryDirectory() as directory:
        for path in BANK_DIRECTORY.glob("*/*.py"):
            module_path = Path(directory, f"lesson_{path.parent.name}__{path.name}")
            module_path.write_text(QuestionFile(path).generator_source, encoding="utf-8")
        command = [sys.executable, "-m", "mypy", directory]
        return subprocess.run(command, cwd=Path(__file__).parents[1], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
