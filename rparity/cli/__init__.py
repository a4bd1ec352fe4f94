"""The `rparity` command: its subcommands, and how a run ends."""

import argparse
import gc
import importlib
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from rparity.cli import commands, console, partitions
from rparity.cli.reading import in_terms_of_flags
from rparity.errors import RparityError, RparityWarning

FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def main() -> NoReturn:
    # Most of a short run is imports, whose objects the collector would scan over and over, and at exit.
    gc.set_threshold(200_000)
    console.use_utf8()
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(words: Sequence[str]) -> int:
    """Run one command line, and return its exit status. A run that fails prints one message and no result."""
    try:
        arguments = _parser().parse_args(words)
        with warnings.catch_warnings(record=True, action="ignore") as caught:
            warnings.simplefilter("always", RparityWarning)
            with partitions.computing(arguments):
                output = arguments.run(arguments)
        for message in dict.fromkeys(str(warning.message) for warning in caught):
            console.tell("warning", in_terms_of_flags(message))
        console.write(output)
    except SystemExit as stop:
        return int(stop.code or 0)
    except BrokenPipeError:
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        console.tell("error", _explained(error))
        return FAILED
    return 0


def _explained(error: Exception) -> str:
    if isinstance(error, RparityError):
        return in_terms_of_flags(str(error))
    if isinstance(error, MemoryError):
        return "There is not enough memory for this job."
    if isinstance(error, OSError):
        return f"{error.filename or 'The output'} cannot be used: {error.strerror or error}."
    return f"This is a fault in rparity. {type(error).__name__}: {error}"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments") and " -" not in message:
            message += ". Put the formula in quotes, and so a pattern of files"
        console.tell("error", f"{message}. See `{self.prog} --help`.")
        sys.exit(MISUSED)


class _PrintVersion(argparse.Action):
    def __call__(self, *_: object, **__: object) -> NoReturn:
        from importlib import metadata  # Slow to import.

        installed = next(iter(metadata.distributions(name="rparity")), None)
        console.write(f"rparity {installed.version if installed else '(not installed)'}")
        sys.exit(0)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        "rparity",
        description="Fit R's models, and print what R prints.",
        epilog='example: rparity lm "dist ~ speed" cars',
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version and exit")
    subcommands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        usage = "%(prog)s FORMULA DATA [options]"
        own = subcommands.add_parser(
            found.name, help=command.__doc__, description=command.__doc__, usage=usage
        )
        command.add_arguments(own)
        own.set_defaults(run=command.run)
    return parser
