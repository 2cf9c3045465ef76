"""A hint for a cell that is run before the cells that it depends on.

`mlr start` runs this file at the start of each kernel, so it imports nothing from the package.
"""

import sys


def register_run_order_hint() -> None:
    """In an IPython kernel, print a hint after each NameError. Elsewhere, do nothing."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not shell or getattr(shell, "has_run_order_hint", False):
        return

    def print_hint(result: object) -> None:
        error = getattr(result, "error_in_exec", None)
        if type(error) is NameError and error.name:
            print(
                f"If a cell above defines {error.name!r}, it has not been run yet. "
                "Run the cells above (Run > Run All Above Selected Cell), and then this one."
            )

    shell.events.register("post_run_cell", print_hint)
    shell.has_run_order_hint = True


if __name__ == "__main__":
    register_run_order_hint()
