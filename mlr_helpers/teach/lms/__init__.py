"""One adapter for each learning management system (LMS): its roster, file names and imports."""

from pathlib import Path

from mlr_helpers.teach.assignments.roster import Roster, is_id_header, read_roster, read_sheets

from . import canvas, moodle

__all__ = ["load_roster"]


def load_roster(path: Path) -> Roster:
    """Read a Canvas gradebook export, a Moodle grading worksheet, or a student_id column.

    Parameters
    ----------
    path : Path
        A CSV or .xlsx file.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "export.csv"
    >>> _ = path.write_text("Student,ID,SIS Login ID,Section\\nAa,501,aa1,S1\\n")
    >>> load_roster(path).find_student("501")
    'aa1'
    """
    rows = next(iter(read_sheets(path, is_id_header).values()))
    for parse_roster in (canvas.parse_export, moodle.parse_worksheet, moodle.parse_user_list):
        if roster := parse_roster(rows, path):
            return roster
    return read_roster(path)
