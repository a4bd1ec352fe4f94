"""Fit a linear model, and print its summary."""

from argparse import ArgumentParser, Namespace

import rparity as r
from rparity.cli import fitting, partitions, results


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser)
    results.add_arguments(parser)
    partitions.add_arguments(parser)


def run(arguments: Namespace) -> str:
    return results.report(fitting.fit(r.lm, arguments), arguments)
