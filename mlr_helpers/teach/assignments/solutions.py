"""Replace the solution in an answer cell with a placeholder."""

import ast
import re

from mlr_helpers.errors import FileFormatError

# As in nbgrader, any line with the phrase is a marker, such as ### BEGIN SOLUTION.
SOLUTION_PATTERN = re.compile(r"^( *).*BEGIN SOLUTION(?s:.*?)END SOLUTION.*$", re.MULTILINE)
MAGIC_PATTERN = re.compile(r"^[%!].*", re.MULTILINE)  # IPython syntax, which ast cannot parse


def strip_solution(source: str) -> str:
    """Return `source` with a placeholder for each solution. It still runs without an error."""
    markers = re.findall("(BEGIN|END) SOLUTION", source)
    if not markers or markers != ["BEGIN", "END"] * len(SOLUTION_PATTERN.findall(source)):
        raise FileFormatError("Put the solution between ### BEGIN SOLUTION and ### END SOLUTION.")
    return SOLUTION_PATTERN.sub(build_placeholder, source).strip()


def build_placeholder(region: re.Match[str]) -> str:
    """Return `return ...` in a function, or else `name = ...` for each name that is read later."""
    if indent := region[1]:
        return f"{indent}return ...  # YOUR CODE HERE"
    stored = set(find_names(region[0], ast.Store))
    loaded = dict.fromkeys(find_names(region.string[region.end() :], ast.Load))
    return "\n".join(["# YOUR CODE HERE", *(f"{name} = ..." for name in loaded if name in stored)])


def find_names(code: str, context: type[ast.expr_context]) -> list[str]:
    """Return the variable names that `code` uses in `context`, in source order."""
    tree = ast.parse(MAGIC_PATTERN.sub("", code))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    names.sort(key=lambda node: (node.lineno, node.col_offset))
    return [node.id for node in names if isinstance(node.ctx, context)]
