"""Charts for experiments: scores with their intervals, and learning curves."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from coreflib.display.figures import in_words, rgb, show_figure
from coreflib.display.markup import BLUE, PALETTE


def draw_intervals(estimates: Mapping[str, Sequence[float]], axis: str, title: str = "") -> None:
    """Show a row for each name, given its value and the low and high ends of its interval."""
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(7, 1 + 0.35 * len(estimates)), layout="constrained")
    for row, (value, low, high) in enumerate(estimates.values()):
        axes.plot([low, high], [row, row], "|-", [value], [row], "o", color=rgb(BLUE))
    axes.set_yticks(range(len(estimates)), list(estimates))
    axes.set(xlabel=axis, title=title, ylim=(len(estimates) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    rows = {name: "{:.3g}, from {:.3g} to {:.3g}".format(*row) for name, row in estimates.items()}
    show_figure(figure, in_words("Chart of intervals", axis, title, rows))


def draw_learning_curves(
    curves: Mapping[str, Mapping[int, float]], axis: str, title: str = ""
) -> None:
    """Show a line for each name, given its score for each number of training documents."""
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(7, 3), layout="constrained")
    for (name, curve), colour, marker in zip(curves.items(), cycle(PALETTE), cycle("os^Dv")):
        axes.plot(list(curve), list(curve.values()), marker=marker, color=rgb(colour), label=name)
    sizes = sorted({size for curve in curves.values() for size in curve})
    axes.set(xscale="log", xlabel="Training documents", ylabel=axis, title=title)
    axes.set_xticks(sizes, map(str, sizes))
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    rows = {
        name: ", ".join(f"{score:.3g} at {size}" for size, score in curve.items())
        for name, curve in curves.items()
    }
    show_figure(figure, in_words("Curves by the number of training documents", axis, title, rows))
