"""Write `reference.md` from the docstrings and signatures: `python docs/write_reference.py`."""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path
from typing import NamedTuple

import rparity

PAGE = Path(__file__).with_name("reference.md")
INTRODUCTION = """# Reference

Every function, with R's name for it. `help(r.name)` has its arguments and an example. An argument that is not
supported is an error, never ignored. For a name that is not here, such as `r.nrow` or `r.ttest`, the error
says what to write.

`python docs/write_reference.py` writes this page from the docstrings."""

# A function is under the topic with the longest match to the start of its module's name.
TOPICS = {
    "Reading and writing": "io datasets",
    "Vectors, factors and tables": "base inference.aggregate",
    "Printing": "printing options",
    "Distributions and random draws": "distributions",
    "Classical tests": "inference.htest",
    "Models": "models",
    "Terms, contrasts and missing values": "formula",
    "Families": "models.families models.links",
    "Inference, selection and diagnostics": "inference",
    "Resampling and bias-variance studies": "studies inference.boot inference.cv_",
    "Figures": "plots",
    "Other libraries": "interop",
    "Generic functions": "generics",
}

# What users call the classes that have methods. Any other is shown by its own name, in lower case.
KINDS = {
    "LinearModel": "lm",
    "GeneralizedLinearModel": "glm",
    "MultipleLinearModel": "lm of several responses",
    "AnalysisOfVariance": "aov",
    "StratifiedAnalysis": "aov with Error()",
    "LinearSummary": "summary of lm",
    "GeneralizedSummary": "summary of glm",
    "AovSummary": "summary of aov",
    "VectorSummary": "summary of a vector",
    "AnovaTable": "anova",
    "CoefficientTests": "coeftest",
    "NeighbourFit": "knn",
    "NaiveBayes": "naiveBayes",
    "SplineBasis": "bs or ns",
    "Bootstrap": "boot",
    "BoxCox": "boxcox",
    "TukeyDifferences": "TukeyHSD",
    "Validation": "cross_validate",
    "Decomposition": "decompose",
    "HTest": "a test",
    "ChiSquaredTest": "chisq_test",
    "PairwiseTests": "pairwise_t_test",
    "DataFrame": "a frame",
    "function": "a function",
    "object": "a vector or formula",
}
# Bases that users never meet, and classes that act just like one above.
UNLISTED = re.compile(
    r"(Linear|Formula|Flexible)Fit|FitSummary|Discriminant|Study|Comparison|Partitioned.*|Mapping|ufunc|builtin.*"
)


class Entry(NamedTuple):
    """The parts of a docstring. A function that R lacks has no `r_name`."""

    summary: str
    r_name: str
    unsupported: str


def entry(function):
    prose = inspect.getdoc(function).partition(">>>")[0]
    text = " ".join(prose.split())
    r_name = re.search(r"R: `([\w.]+::[\w.]+)`", text)
    unsupported = re.search(r"Not supported: (.*?)\.(?: |$)", text)
    summary = " ".join(prose.partition("\n\n")[0].split())
    return Entry(summary, r_name[1] if r_name else "", unsupported[1] if unsupported else "")


def functions():
    """Each public function, with all its names."""
    names = {}
    for name in sorted(rparity.__all__, key=str.casefold):
        value = getattr(rparity, name)
        if value.__module__ != "rparity.errors":
            names.setdefault(value, []).append(name)
    return names


def topic(function):
    module = function.__module__.removeprefix("rparity.")
    starts = {start: title for title, starts in TOPICS.items() for start in starts.split()}
    return starts[max((start for start in starts if module.startswith(start)), key=len)]


def table(title, introduction, header, rows):
    lines = [header, ["---"] * len(header), *rows]
    body = "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
    return "\n\n".join(part for part in (title, introduction, body) if part)


def function_row(function, names):
    summary, r_name, unsupported = entry(function)
    ours = ", ".join(f"`{name}`" for name in sorted(names, key=lambda name: name != function.__name__))
    return [r_name and f"`{r_name}`", ours, summary, unsupported]


def arguments(generic, method):
    """Those after the object. `predict` has a `data` only to refuse it."""
    shown = {"par": "graphical parameters", "others": "more fits"}
    listed = [
        shown.get(name, "...")
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        else f"`{name}`"
        for name, parameter in list(inspect.signature(method).parameters.items())[1:]
        if not (name == "data" and generic is rparity.predict)
    ]
    return ", ".join(listed)


def method_rows(generic, classes):
    """A row for each list of arguments, with the kinds of object that take it."""
    kinds = {}
    for kind in classes:
        ours = [base for base in kind.__mro__ if base.__module__.startswith("rparity.")]
        method = next(filter(None, map(generic.registry.get, [kind, *ours])), None)
        if method not in (None, generic.__wrapped__):
            label = KINDS.get(kind.__name__) or re.sub(r"\B(?=[A-Z])", "_", kind.__name__).lower()
            kinds.setdefault(arguments(generic, method) or "none", []).append(label)
    return sorted(
        [f"`{generic.__name__}`", ", ".join(sorted(labels)), listed] for listed, labels in kinds.items()
    )


def page():
    for module in pkgutil.walk_packages(rparity.__path__, "rparity."):  # Importing registers the methods.
        if module.name.split(".")[1] in ("models", "inference", "studies", "plots"):
            importlib.import_module(module.name)
    names = functions()
    generics = [function for function in names if hasattr(function, "registry")]
    classes = {
        kind for generic in generics for kind in generic.registry if not UNLISTED.fullmatch(kind.__name__)
    }
    sections = [
        table(
            f"## {title}",
            "",
            ["R", "rparity", "What it gives", "Not supported"],
            [function_row(function, known) for function, known in names.items() if topic(function) == title],
        )
        for title in TOPICS
    ]
    methods = table(
        "## What each kind of object takes",
        "A generic function takes these arguments after the object, and no others.\n"
        "The graphical parameters are listed under [figures](figures.md).",
        ["Function", "Of", "Arguments"],
        [row for generic in generics for row in method_rows(generic, classes)],
    )
    return "\n\n".join([INTRODUCTION, *sections, methods]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
