"""Matplotlib's figures, with alt text."""

import io
from collections.abc import Mapping
from typing import Any

from coreflib.display.markup import View, image_tag

_DOTS_PER_INCH = 100


def show_figure(figure: Any, alt: str) -> None:
    """Show a Matplotlib figure, with words that say the same to whoever cannot see it."""
    from IPython import get_ipython
    from IPython.display import display
    from matplotlib import pyplot

    if getattr(get_ipython(), "kernel", None) is None:
        pyplot.show()
        return
    display(picture_of(figure, alt))
    pyplot.close(figure)  # or the notebook would show it a second time


def picture_of(figure: Any, alt: str) -> View:
    """The figure on its own background, which keeps it legible in a dark theme."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=_DOTS_PER_INCH, bbox_inches="tight")
    return View(image_tag(image.getvalue(), "image/png", alt), alt)


def in_words(kind: str, axis: str, title: str, rows: Mapping[str, str]) -> str:
    """Alt text for a chart: what it is, and then its data."""
    sentences = [kind, title, axis, *(f"{name}: {values}" for name, values in rows.items())]
    return " ".join(
        " ".join(f"{each}{'' if each.endswith(('.', '?')) else '.'}".split())
        for each in sentences
        if each
    )


def rgb(colour: str) -> tuple[float, ...]:
    """One of the palette's colours, as Matplotlib takes it."""
    return tuple(int(part) / 255 for part in colour.split(","))
