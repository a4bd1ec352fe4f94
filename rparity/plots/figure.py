"""The `ggplot` that all our figures are: its text stays text, and its vectors are paired by position."""

import functools
from collections.abc import Mapping
from typing import Any, Self, cast

import matplotlib.figure
import pandas as pd
import plotnine as p9
from matplotlib import font_manager
from matplotlib.text import Text

from rparity.base.pairing import check_same_order
from rparity.plots.composition import Column, Row

# Fonts with Hangul that Linux, macOS and Windows commonly have. Most have Chinese and Japanese too.
_WIDE_FONTS = (
    *("Noto Sans CJK KR", "Noto Sans CJK JP", "Noto Sans KR", "NanumGothic", "NanumBarunGothic", "UnDotum"),
    *("Apple SD Gothic Neo", "AppleGothic", "Malgun Gothic", "Arial Unicode MS", "WenQuanYi Zen Hei"),
)
_FIRST_HANGUL = "\u1100"


class Figure(p9.ggplot):
    """A `ggplot` that shows every label as it was written, under any theme."""

    def __add__(self, rhs: Any) -> Self:
        return cast(Self, super().__add__(rhs))

    def __or__(self, rhs: Any) -> Any:
        return Row([self]) | rhs

    def __truediv__(self, rhs: Any) -> Any:
        return Column([self]) / rhs

    def adding(self, *parts: Any) -> Self:
        """Add layers, scales and so on to this very figure, where `+` copies it."""
        return self.__iadd__(list(parts))

    def with_fields(self, **fields: object) -> Self:
        """Attach what R's function returns beside drawing, such as a histogram's `counts`."""
        vars(self).update(fields)
        return self

    def draw(self, *, show: bool = False) -> matplotlib.figure.Figure:
        figure = super().draw(show=False)
        asks_for_math = any(layer.geom.params.get("parse") for layer in self.layers)
        math = {text for ax in self.axs for text in ax.texts} if asks_for_math else set()
        for text in figure.findobj(Text):
            # matplotlib would read whatever lies between two dollar signs as TeX.
            text.set_parse_math(text in math)
            if max(text.get_text(), default="") >= _FIRST_HANGUL:
                text.set_fontfamily([*text.get_fontfamily(), *_wide_font()])
        if show:
            import matplotlib.pyplot as plt

            plt.figure(figure)
            plt.show()
        return figure

    def save(self, *args: Any, verbose: bool = False, **kwargs: Any) -> None:
        """Save the figure, as plotnine does but without its remarks."""
        super().save(*args, **kwargs, verbose=verbose)  # type: ignore[misc]

    def _build(self) -> None:
        self.labels.add_defaults(self.mapping.labels)
        self.mapping.update(_by_position(self.mapping, self.data))
        for layer in self.layers:
            layer.update_labels(self)
            data = layer.geom.data if layer.geom.data is not None else self.data
            layer.mapping.update(_by_position(layer.mapping, data))
        super()._build()  # type: ignore[no-untyped-call]


def _by_position(mapping: Mapping[str, Any], data: object) -> dict[str, Any]:
    """The mapping's Series without their labels, which plotnine would align with the data's."""
    series = {name: values for name, values in mapping.items() if isinstance(values, pd.Series)}
    if isinstance(data, pd.DataFrame):
        for name, values in series.items():
            check_same_order(data.index, values.index, ("data", name))
    return {name: values.array for name, values in series.items()}


@functools.cache
def _wide_font() -> list[str]:
    """The first installed font that has Korean letters, if there is one."""
    manager = font_manager.fontManager
    if set(manager.get_font_names()).isdisjoint(_WIDE_FONTS):
        # matplotlib's list of fonts dates from its first run, and misses those installed since.
        listed = {font.fname for font in manager.ttflist}
        for path in set(font_manager.findSystemFonts()) - listed:
            try:
                manager.addfont(path)
            except (OSError, RuntimeError, NotImplementedError):  # A file that FreeType cannot scale.
                continue
    installed = manager.get_font_names()
    return [name for name in _WIDE_FONTS if name in installed][:1]
