"""How every chapter shows its results: tables under headings, and figures as files."""

import sys
from pathlib import Path

import rparity as r


def show(heading, *values):
    """Print a heading, and then each value as R would."""
    print(f"\n== {heading}")
    for value in values:
        r.rprint(value)


def columns_as_curves(x, table, **looks):
    """A curve against `x` for each column of a frame, with a legend."""
    pens = {"col": ["steelblue", "darkorange", "grey30"][: table.shape[1]], "lty": 1}
    return r.matplot(x, table, **pens, **looks) + r.legend("top", legend=table.columns, **pens)


def save_if_asked(figures):
    """If the command line names a folder, write there each (name, figure) that `figures()` yields."""
    if len(sys.argv) > 1:
        folder = Path(sys.argv[1])
        folder.mkdir(parents=True, exist_ok=True)
        for name, figure in figures():
            figure.save(folder / f"{name}.png")
