"""What Canvas (content_zipper.rb) and Moodle (downloader.php) put in a submitted file's path."""

import re
from dataclasses import dataclass

from mlr_helpers.teach.assignments.roster import Roster, Timing

CANVAS_SUFFIX = r"(?P<attachment>\d{1,20})_"
PATTERNS = {
    "moodle": r"(?P<name>[^/_]*)_(?P<user>\d+)_assignsubmission_[a-z]*_?/?",
    "anon": rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+)_{CANVAS_SUFFIX}",  # Canvas's anonymous
    "canvas": rf"(?P<name>[^/]*?)_(?P<late>LATE_)?(?P<user>\d+)_{CANVAS_SUFFIX}",
}
# Without a user on the roster to confirm it, hw_2027_01_07.ipynb is not an upload.
STRICT_CANVAS_PATTERN = re.compile(r"/?[^/\d_]*_(LATE_)?[1-9]\d*_[1-9]\d{2,}_")


@dataclass(frozen=True, order=True)
class Upload:
    system: str  # a key of PATTERNS
    user_id: str
    name: str  # the uploader's, or a group's
    filename: str  # as uploaded
    timing: Timing
    attachment_id: int

    @property
    def lms_id(self) -> str:
        return f"{self.system}:{self.user_id}"


def parse_upload(path: str, roster: Roster) -> Upload | None:
    """Return the outermost upload in `path`. A student chooses the names inside it."""
    uploads = {}
    for system, pattern in PATTERNS.items():
        for match in re.finditer(f"(?:^|/){pattern}", path):
            is_confirmed = system != "canvas" or f"canvas:{match['user']}" in roster.lms_users
            if match.start() not in uploads and (
                is_confirmed or STRICT_CANVAS_PATTERN.match(match[0])
            ):
                get = match.groupdict().get
                timing: Timing = "" if system == "moodle" else "late" if get("late") else "on time"
                details = get("name", ""), path[match.end() :], timing, int(get("attachment", 0))
                uploads[match.start()] = Upload(system, match["user"], *details)
    return uploads[min(uploads)] if uploads else None
