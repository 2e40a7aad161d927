"""Charts."""

from collections.abc import Mapping
from typing import Any

from coreflib.display.figures import in_words, rgb, show_figure
from coreflib.display.markup import PALETTE

_LETTERS_THAT_FIT = 85  # along the axis
_HATCHES = ("", "//", "..", "xx", "\\\\", "oo", "--")  # so that colour is never the only clue


def bars(series: Mapping[str, Mapping[str, float]], axis: str, title: str = "") -> None:
    """Show grouped bars: `series` maps each name in the legend to its value for each group."""
    from matplotlib import pyplot

    groups = list(dict.fromkeys(group for values in series.values() for group in values))
    width = 0.8 / len(series)
    figure, axes = pyplot.subplots(figsize=(7, 3), layout="constrained")
    for index, (name, values) in enumerate(series.items()):
        places = [groups.index(group) - 0.4 + (index + 0.5) * width for group in values]
        style: dict[str, Any] = {
            "color": rgb(PALETTE[index % len(PALETTE)]),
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
    axes.spines[["top", "right"]].set_visible(False)
    if len(series) > 1:
        figure.legend(loc="outside right center", frameon=False)
    rows = {
        name: ", ".join(f"{group} {value:.0f}" for group, value in values.items())
        for name, values in series.items()
    }
    show_figure(figure, in_words("Bar chart", axis, title, rows))
