"""Self-checking exercises. A notebook needs only `Sheet`; the other names are for question files.

bank/ has the course's question files, question_files.py runs their generators, and cells.py parses
their text. assignment.py lists the questions of a lesson or a TOML file. questions.py grades an
answer, and records.py defines the metadata in which a notebook stores it.
"""

from .choices import Matching, Order
from .question_files import read_data
from .questions import Choice, Function, Numbers, Written
from .sheet import Sheet
from .variants import Draw, Part, require

__all__ = [
    "Choice",
    "Draw",
    "Function",
    "Matching",
    "Numbers",
    "Order",
    "Part",
    "Sheet",
    "Written",
    "read_data",
    "require",
]
