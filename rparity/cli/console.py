"""Text in and out of the terminal, whatever the locale."""

import io
import os
import sys
import unicodedata


def use_utf8() -> None:
    """R's print-outs hold curly quotes and the data's labels, which an ASCII locale could not take."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def typed_text(word: str) -> str:
    """An argument that is not a path. Under an ASCII locale, Python leaves its UTF-8 bytes undecoded."""
    return unicodedata.normalize("NFC", word.encode(errors="surrogateescape").decode(errors="replace"))


def write(text: str) -> None:
    try:
        print(_harmless(text), flush=True)
    except OSError:
        # Python would try the same text again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def tell(kind: str, message: str) -> None:
    """Report an error or a warning."""
    if sys.stderr:
        print(f"rparity: {kind}: {_harmless(typed_text(message))}", file=sys.stderr)


def _harmless(text: str) -> str:
    from rparity.layout.text import escape_controls

    return escape_controls(text)
