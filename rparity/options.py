"""R's options."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from rparity.arguments import r_function, whole_number
from rparity.errors import ArgumentError, InputError

_CONTRASTS = ("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")


@dataclass(frozen=True)
class Options:
    """The value of every option. `contrasts` is for unordered factors, then for ordered ones."""

    digits: int = 7
    width: int = 80
    scipen: int = 0
    contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")
    show_signif_stars: bool = True


@dataclass
class _ThreadOptions:
    """What one thread has set, and how many `with` blocks it is inside.

    `lasting` names the values that were set for good, and that the other threads have yet to get.
    """

    values: dict[str, Any] = field(default_factory=dict)
    open_blocks: int = 0
    lasting: set[str] = field(default_factory=set)

    def share(self) -> None:
        """Hand over the lasting values. This thread keeps no copy, which would hide a later change."""
        global _shared
        if self.lasting and not self.open_blocks:
            with _sharing:
                names, self.lasting = self.lasting & self.values.keys(), set()
                _shared = replace(_shared, **{name: self.values.pop(name) for name in names})


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.options = _ThreadOptions()


_shared = Options()
_sharing = threading.RLock()
_thread = _PerThread()


def current_options() -> Options:
    """The options in force in this thread."""
    own = _thread.options.values
    return replace(_shared, **own) if own else _shared


class OptionChange:
    """Options that have been set. As a `with` block, it puts the earlier values back at the end.

    Whether a `with` follows is not known when options are set. So a change starts in its own thread,
    and reaches the others when it is discarded, or shown at a prompt, without having opened a block.
    """

    def __init__(self, changes: dict[str, Any]) -> None:
        self._owner, self._changes, self._is_settled = _thread.options, changes, False
        self._earlier = {name: self._owner.values[name] for name in changes if name in self._owner.values}
        self._owner.values.update(changes)

    def __enter__(self) -> Self:
        self._is_settled = True
        self._owner.open_blocks += 1
        self._owner.values.update(self._changes)
        return self

    def __exit__(self, *_: object) -> None:
        self._owner.open_blocks -= 1
        kept = {name: value for name, value in self._owner.values.items() if name not in self._changes}
        self._owner.values = kept | self._earlier
        self._owner.share()

    def _settle(self) -> None:
        if not self._is_settled:
            self._is_settled = True
            self._owner.lasting.update(self._changes)
            self._owner.share()

    def __del__(self) -> None:
        self._settle()

    def __repr__(self) -> str:
        self._settle()  # A prompt or a notebook keeps what it shows, so it is never discarded.
        return repr(current_options())


@r_function
def options(
    *,
    digits: int | None = None,
    width: int | None = None,
    scipen: int | None = None,
    contrasts: Sequence[str] | None = None,
    show_signif_stars: bool | None = None,
) -> OptionChange:
    """Set options for good or, in a `with` block, for that block and thread alone.

    R: `base::options`.

    >>> with r.options(digits=3):
    ...     r.rprint(3.14159)
    [1] 3.14
    """
    changes: dict[str, Any] = {}
    if digits is not None:
        changes["digits"] = whole_number(digits, "digits", 0, 22)
    if width is not None:
        changes["width"] = whole_number(width, "width", 10, 10_000)
    if scipen is not None:
        changes["scipen"] = whole_number(scipen, "scipen", -9, 9999)
    if contrasts is not None:
        changes["contrasts"] = _contrast_names(contrasts)
    if show_signif_stars is not None:
        if isinstance(show_signif_stars, str):
            raise ArgumentError(f"`show_signif_stars` must be True or False, not {show_signif_stars!r}.")
        changes["show_signif_stars"] = bool(show_signif_stars)
    return OptionChange(changes)


def _contrast_names(contrasts: Sequence[str]) -> tuple[str, ...]:
    given: object = contrasts.values() if isinstance(contrasts, dict) else contrasts
    names = (
        tuple(str(getattr(name, "__name__", name)).replace("_", ".") for name in given)
        if isinstance(given, Iterable)
        else ()
    )
    if len(names) != 2 or not set(names) <= set(_CONTRASTS):
        raise InputError(
            "`contrasts` must name two codings, for unordered and for ordered factors, "
            f"out of {', '.join(_CONTRASTS)}; not {contrasts!r}."
        )
    return names
