"""Cross-validate a model along a setting, and print its training and test errors."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

import rparity as r
from rparity.cli import fitting, results
from rparity.cli.console import typed_text

_METHODS = ("lm", "glm", "loess", "smooth_spline", "knn", "knn_reg", "lda", "qda", "naiveBayes")


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser)
    add = parser.add_argument
    add(
        "--over", metavar="NAME=VALUES", type=_over, required=True, help="such as degree=1:10 or span=0.3,0.6"
    )
    add("--method", choices=_METHODS, help="what fits the formula (default: lm, or glm with --family)")
    add("--family", metavar="NAME", help="the family, for glm")
    add("--folds", metavar="N", type=_folds, default=10, help="their number, or loo (default: 10)")
    add("--seed", metavar="N", type=int, default=1, help="the seed of the folds (default: 1)")
    add("--jobs", metavar="N", type=int, help="the number of workers, or -1 for all cores")
    results.add_output_arguments(parser, figure="the curves")


def _over(word: str) -> tuple[str, str]:
    name, _, values = typed_text(word).partition("=")
    if not name.strip() or not values.strip():
        raise ArgumentTypeError("expected a name and its values, such as degree=1:10")
    if re.fullmatch(r"\s*\d+\s*(-|\.\.)\s*\d+\s*", values):
        raise ArgumentTypeError("a range is written with a colon, such as degree=1:10")
    return name.strip(), values


def _folds(word: str) -> int | str:
    if word != "loo" and not word.isdecimal():
        raise ArgumentTypeError("expected a number, or loo")
    return word if word == "loo" else int(word)


def _values(text: str) -> Any:
    """What R's `c(...)` makes of the text. A bare word stands for itself."""
    from rparity.base.vectors import to_python
    from rparity.formula.evaluate import evaluate_text

    words = {word: word for word in map(str.strip, text.split(",")) if word.isidentifier()}
    values = to_python(evaluate_text(f"c({text})", None, words))
    is_whole = values.dtype.kind == "f" and (abs(values) < 2**53).all() and (values % 1 == 0).all()
    return values.astype(int) if is_whole else values


def run(arguments: Namespace) -> str:
    name, text = arguments.over
    over, method = {name: _values(text)}, arguments.method or ("glm" if arguments.family else "lm")
    data, expressions = fitting.model_data(arguments)
    settings: dict[str, Any] = expressions | ({"family": arguments.family} if arguments.family else {})
    settings |= {"method": getattr(r, method), "n_jobs": arguments.jobs, "env": {}}
    r.set_seed(arguments.seed)
    curve = r.flexibility_curve(arguments.formula, data.frame, over, folds=arguments.folds, **settings)
    if arguments.plot:
        results.save_figure(curve, arguments.plot)
    table = curve.table.reset_index()
    if arguments.json:
        parts = {"table": results.records(table), "best": curve.best, "best_1se": curve.best_1se}
        return results.as_json({**parts, "failures": curve.failed.sentences()})
    return results.as_csv(table) if arguments.csv else repr(curve)
