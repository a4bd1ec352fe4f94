"""Fit a generalised linear model, and print its summary."""

import json
from argparse import ArgumentParser, Namespace

import rparity as r
from rparity.arguments import python_name
from rparity.cli import fitting, partitions, results

_FAMILIES = ("binomial", "gaussian", "Gamma", "inverse.gaussian", "poisson", "quasibinomial", "quasipoisson")


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser)
    parser.add_argument(
        "--family", metavar="NAME", choices=_FAMILIES, type=_family_name, help=", ".join(_FAMILIES)
    )
    parser.add_argument("--link", metavar="NAME", help="such as probit or log; by default the family's own")
    results.add_arguments(parser)
    partitions.add_arguments(parser)


def _family_name(word: str) -> str:
    return {name.lower(): name for name in _FAMILIES}.get(word.lower().replace("_", "."), word)


def run(arguments: Namespace) -> str:
    if arguments.family is None and arguments.link is None:
        return results.report(fitting.fit(r.glm, arguments), arguments)
    code = arguments.family or "gaussian"
    family = getattr(r, python_name(code))
    if arguments.link is not None:
        family, code = family(link=arguments.link), f"{code}(link = {json.dumps(arguments.link)})"
    return results.report(fitting.fit(r.glm, arguments, {"family": code}, family=family), arguments)
