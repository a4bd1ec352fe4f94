"""Run random models in R and in rparity, and report where they differ: `python -m differential lm 2000`."""

import argparse
import contextlib
import difflib
import io
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import rparity as r
from differential.compare import verdict
from differential.models import KINDS, Model
from fixtures.regenerate import run_r

ERROR, BREAK = "(error)\n", "\f\n"
NEW_ROWS = 4
R_SHOW = f"""library(splines)
lines <- function(step) paste0(capture.output(print(suppressWarnings(step))), "\\n", collapse = "")
show <- function(step) cat(tryCatch(lines(step), error = function(e) "{ERROR}"), "{BREAK}", sep = "")
"""


def r_printouts(models: list[Model]) -> list[str]:
    """What R prints at every step of every model."""
    with tempfile.TemporaryDirectory() as folder:
        script = [R_SHOW]
        for number, model in enumerate(models):
            # Hexadecimal numbers reach R to the last bit.
            model.data.to_csv(f"{folder}/{number}.csv", index=False, na_rep="NA", float_format=float.hex)
            script += [
                f'd <- read.csv("{number}.csv"); if (!is.null(d$flag)) d$flag <- d$flag == "True"',
                f"new <- head(d, {NEW_ROWS}); rm(list = intersect('fit', ls()))",
                f'options(contrasts = c("{model.contrasts}", "contr.poly"))',
                f"try(fit <- suppressWarnings({model.fit[0]}), silent = TRUE)",
                *(f"show({step})" for step, _ in model.steps),
            ]
        Path(folder, "models.R").write_text("\n".join(script), encoding="utf-8")
        return run_r("models.R", cwd=folder).decode().split(BREAK)[:-1]


def our_printouts(model: Model) -> list[str]:
    """What rparity prints at each step of a model."""
    data = r.data_frame(model.data)
    names, printouts = {"r": r, "d": data, "new": data.head(NEW_ROWS)}, []
    with r.options(contrasts=[model.contrasts, "contr.poly"]), warnings.catch_warnings():
        warnings.simplefilter("ignore", r.RparityWarning)
        for _, step in model.steps:
            try:
                if "fit" not in names:
                    names["fit"] = _evaluate(model.fit[1], names)
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    r.rprint(eval(step, names))
                printouts.append(printed.getvalue())
            except Exception as error:  # A crash is a difference too.
                printouts.append(f"{ERROR}{error!r}\n")
    return printouts


def _evaluate(code: str, names: dict) -> object:
    """Run code from a file, so that the fit can show its call as it was typed."""
    with tempfile.NamedTemporaryFile("w", suffix=".py", encoding="utf-8") as file:
        file.write(code)
        file.flush()
        return eval(compile(code, file.name, "eval"), names)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("count", type=int, help="how many models")
    parser.add_argument("--seed", type=int, default=1, help="the first model's number")
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    models = [KINDS[arguments.kind](seed) for seed in seeds]
    expected, tally = iter(r_printouts(models)), Counter()
    for seed, model in zip(seeds, models, strict=True):
        for (step, _), ours in zip(model.steps, our_printouts(model), strict=True):
            theirs = next(expected)
            outcome = "refused by R" if theirs == ERROR else verdict(theirs, ours)
            tally[outcome] += 1
            if outcome == "different":
                print(f"Model {seed}: {step} of {model.fit[0]}")
                print(
                    *list(difflib.unified_diff(theirs.splitlines(), ours.splitlines(), n=0))[2:26], sep="\n"
                )
    print(f"{len(models)} models. Print-outs:", ", ".join(f"{n} {outcome}" for outcome, n in tally.items()))
    return int(tally["different"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
