"""Matplotlib's charts, each with alt text: bars, intervals and learning curves."""

import io
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from coreflib.display.markup import BLUE, PALETTE, View, image_tag

_LETTERS_THAT_FIT = 85  # along the axis
_HATCHES = ("", "//", "..", "xx", "\\\\", "oo", "--")  # so that colour is never the only sign
_DOTS_PER_INCH = 100


def bars(series: Mapping[str, Mapping[str, float]], axis: str, title: str = "") -> None:
    """Show grouped bars: `series` maps each name in the legend to its value for each group."""
    from matplotlib import pyplot

    groups = list(dict.fromkeys(group for values in series.values() for group in values))
    width = 0.8 / len(series)
    figure, axes = _blank_chart()
    for index, (name, values) in enumerate(series.items()):
        places = [groups.index(group) - 0.4 + (index + 0.5) * width for group in values]
        style: dict[str, Any] = {
            "color": _rgb(PALETTE[index % len(PALETTE)]),
            "hatch": _HATCHES[index % len(_HATCHES)],
            "edgecolor": "white",
        }
        drawn = axes.bar(places, list(values.values()), width, label=name, **style)
        axes.bar_label(drawn, fmt="%.0f", fontsize=8)
    axes.set_xticks(range(len(groups)), groups)
    widths = [len(line) for group in groups for line in str(group).splitlines()]
    if len(groups) * max(widths, default=0) > _LETTERS_THAT_FIT:
        pyplot.setp(axes.get_xticklabels(), rotation=20, ha="right", rotation_mode="anchor")
    axes.margins(y=0.12)  # room for the values, which stand beyond the bars
    axes.set(ylabel=axis, title=title)
    if len(series) > 1:
        figure.legend(loc="outside right center", frameon=False)
    rows = {
        name: ", ".join(f"{group} {value:.0f}" for group, value in values.items())
        for name, values in series.items()
    }
    show_figure(figure, _in_words("Bar chart", axis, title, rows))


def draw_intervals(estimates: Mapping[str, Sequence[float]], axis: str, title: str = "") -> None:
    """Show a row for each name, given its value and the low and high ends of its interval."""
    figure, axes = _blank_chart(height=1 + 0.35 * len(estimates))
    for row, (value, low, high) in enumerate(estimates.values()):
        axes.plot([low, high], [row, row], "|-", [value], [row], "o", color=_rgb(BLUE))
    axes.set_yticks(range(len(estimates)), list(estimates))
    axes.set(xlabel=axis, title=title, ylim=(len(estimates) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    rows = {name: "{:.3g}, from {:.3g} to {:.3g}".format(*row) for name, row in estimates.items()}
    show_figure(figure, _in_words("Chart of intervals", axis, title, rows))


def draw_learning_curves(
    curves: Mapping[str, Mapping[int, float]], axis: str, title: str = ""
) -> None:
    """Show a line for each name, given its score for each number of training documents."""
    figure, axes = _blank_chart()
    for (name, curve), colour, marker in zip(curves.items(), cycle(PALETTE), cycle("os^Dv")):
        axes.plot(list(curve), list(curve.values()), marker=marker, color=_rgb(colour), label=name)
    sizes = sorted({size for curve in curves.values() for size in curve})
    axes.set(xscale="log", xlabel="Training documents", ylabel=axis, title=title)
    axes.set_xticks(sizes, map(str, sizes))
    axes.minorticks_off()
    figure.legend(loc="outside right center", frameon=False)
    rows = {
        name: ", ".join(f"{score:.3g} at {size}" for size, score in curve.items())
        for name, curve in curves.items()
    }
    show_figure(figure, _in_words("Curves by the number of training documents", axis, title, rows))


def show_figure(figure: Any, alt: str) -> None:
    """Show a Matplotlib figure, with words that say the same to whoever cannot see it."""
    from IPython import get_ipython
    from IPython.display import display
    from matplotlib import pyplot

    if getattr(get_ipython(), "kernel", None) is None:
        pyplot.show()
        return
    display(_picture_of(figure, alt))
    pyplot.close(figure)  # or the notebook would show it a second time


def _picture_of(figure: Any, alt: str) -> View:
    """The figure on its own background, which keeps it legible in a dark theme."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=_DOTS_PER_INCH, bbox_inches="tight")
    return View(image_tag(image.getvalue(), "image/png", alt), alt)


def _blank_chart(height: float = 3) -> tuple[Any, Any]:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(7, height), layout="constrained")
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _in_words(kind: str, axis: str, title: str, rows: Mapping[str, str]) -> str:
    """Alt text for a chart: what it is, and then its data."""
    sentences = [kind, title, axis, *(f"{name}: {values}" for name, values in rows.items())]
    return " ".join(
        " ".join(f"{each}{'' if each.endswith(('.', '?')) else '.'}".split())
        for each in sentences
        if each
    )


def _rgb(colour: str) -> tuple[float, ...]:
    """One of the palette's colours, as Matplotlib takes it."""
    return tuple(int(part) / 255 for part in colour.split(","))
