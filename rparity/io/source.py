"""From a path or an open file to bytes, and from any encoding to UTF-8."""

import codecs
import mmap
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
import pyarrow as pa

from rparity.errors import ArgumentError, InputError, did_you_mean

Source: TypeAlias = str | os.PathLike[str] | IO[Any]
Content: TypeAlias = bytes | mmap.mmap

# With more candidates than these, a short Western file is often taken for Cyrillic or Chinese.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp949")
_R_ENCODINGS = {"UTF-8-BOM": "utf-8-sig", "UCS-2LE": "utf-16-le", "UCS-2BE": "utf-16-be"}
_LARGE_FILE = 2**22
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}


def content_of(file: Source) -> Any:
    """All that a file holds: `Content`, or text if it was opened as text."""
    read: Callable[[], Any] | None = getattr(file, "read", None)
    if read is None and not isinstance(file, str | os.PathLike):
        raise ArgumentError(f"The file must be a path or an open file, not a {type(file).__name__}.")
    try:
        return read() if read else _read_path(Path(os.path.expanduser(str(file))))
    except (OSError, ValueError) as error:
        raise InputError(_why_unreadable(str(getattr(file, "name", file) if read else file), error)) from None


def _read_path(path: Path) -> Content:
    with path.open("rb") as file:
        # Mapping saves a copy that takes a sixth of the time of reading a large table.
        is_large = os.fstat(file.fileno()).st_size > _LARGE_FILE
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_large else file.read()
    compression = COMPRESSIONS.get(path.suffix.lower())
    return bytes(pa.input_stream(pa.py_buffer(content), compression).read()) if compression else content


def _why_unreadable(name: str, error: Exception) -> str:
    if "\n" in name:
        return "This looks like the data, not the name of a file. Pass it as `text`."
    if "://" in name:
        return f"`{name}` is a URL. Download the file first, and give its path."
    if isinstance(error, FileNotFoundError):
        folder = Path(name).parent
        neighbours = os.listdir(folder) if os.access(folder, os.R_OK) else []
        return f"There is no file `{name}`.{did_you_mean(Path(name).name, neighbours)}"
    return f"`{name}` cannot be read: {getattr(error, 'strerror', None) or error}."


def utf8_of(file: Source, encoding: str | None) -> Content:
    """A file's text in UTF-8, which is what the parser reads, from the encoding that is given or detected."""
    content: Content | str = content_of(file)
    if isinstance(content, str):
        return content.encode(errors="replace")
    encoding = python_encoding(encoding) if encoding else None
    # Decoding a large file takes longer than parsing it.
    if (not encoding or codecs.lookup(encoding).name == "utf-8") and _is_utf8_text(content):
        return content
    content = bytes(content)
    encoding = encoding or _detected_encoding(content)
    try:
        return content.decode(encoding).encode()
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"Line {line} is not valid {encoding}. Name the right `fileEncoding`.") from None


def _is_utf8_text(content: Content) -> bool:
    offsets = pa.py_buffer(np.array([0, len(content)], dtype=np.int64))
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(content)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return content[:1000].count(0) * 20 <= len(content[:1000])  # UTF-16 is full of zero bytes.


def _detected_encoding(content: bytes) -> str:
    import chardet

    found = chardet.detect(_telling_part(content), include_encodings=_ENCODINGS, prefer_superset=True)
    if not found["encoding"]:
        raise InputError(
            f"The file does not look like text, but like {found['mime_type']}. "
            "Use the reader for that format or, if it is text after all, name its `fileEncoding`."
        )
    return found["encoding"]


def _telling_part(content: bytes) -> bytes:
    """The distinct words that are not ASCII: the detector expects prose, and is misled by a table."""
    if 0 in content[:1000]:  # UTF-16, or no text at all.
        return content
    start = max(int(np.argmax(np.frombuffer(content, np.uint8) > 127)) - 20, 0)
    words = re.findall(rb"[A-Za-z\x80-\xff]+", content[start : start + 100_000])
    return b" ".join(word for word in dict.fromkeys(words) if not word.isascii())


def python_encoding(name: str) -> str:
    """Python's name for an encoding that R or Python knows."""
    known = _R_ENCODINGS.get(str(name).upper(), str(name))
    try:
        "".encode(known)
    except (LookupError, ValueError):
        raise InputError(f"`fileEncoding` names no known encoding: {name!r}.") from None
    return known
