"""Limits on the size of a design. They are checked before anything of that size is allocated."""

from rparity.errors import LimitError

MAX_COLUMNS = 10_000
MAX_CELLS = 1_000_000_000


def check_columns(count: int, subject: str, remedy: str = "") -> None:
    """Refuse more columns than a fit can hold: its triangle grows with their square."""
    if count > MAX_COLUMNS:
        shown = f"{count:,}" if count < 10**15 else "over 10^15"
        raise LimitError(f"{subject} would need {shown} columns, and the limit is {MAX_COLUMNS:,}.{remedy}")


def check_matrix_size(rows: int, columns: int, subject: str) -> None:
    """Refuse to build a whole matrix of more than 8 GB."""
    if rows * columns > MAX_CELLS:
        raise LimitError(
            f"{subject} would be a matrix of {rows:,} by {columns:,} ({rows * columns * 8 / 1e9:,.0f} GB), "
            f"and the limit is {MAX_CELLS:,} cells."
        )
