"""What a resolver's weights do to one choice and to its score: a still picture, and sliders."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from sklearn.base import clone

from coreflib.display.decisions import show_decision
from coreflib.display.interactive import Interactive
from coreflib.display.markup import SKY, View, box, safe
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.experiments import evaluate
from coreflib.rules.salience.lappin_leass import Weighted

__all__ = ["show_weights", "weight_sliders"]


def show_weights(
    resolver: Weighted, passage: Document | str, anaphor: int | str, documents: Sequence[Document]
) -> View:
    """A resolver's weights, one decision in a passage, and its accuracy on labelled documents."""
    weights = ", ".join(f"{name} {weight:g}" for name, weight in _weights_of(resolver).items())
    decision = show_decision(resolver.predict(passage), anaphor)
    results = evaluate(resolver, documents).pronouns
    right = sum(result.is_right for result in results)
    accuracy = f"{right / max(1, len(results)):.1%} ({right} of {len(results)})"
    lines = [f"Weights: {weights}.", f"Pronoun accuracy on the documents: {accuracy}."]
    summary = box(f"{safe(lines[0])}<br><b>{safe(lines[1])}</b>", SKY)
    return View(summary + decision.html, "\n".join([*lines, decision.text]))


def weight_sliders(
    resolver: Weighted, passage: Document | str, anaphor: int | str, documents: Sequence[Document]
) -> "Sliders":
    """`show_weights` with a slider for each weight. The resolver itself is not changed."""
    return Sliders(resolver, passage, anaphor, documents)


class Sliders(Interactive):
    """A slider for each weight."""

    def __init__(self, resolver: Weighted, *scene: Any) -> None:
        import ipywidgets as widgets

        self.start = _weights_of(resolver)
        self.resolver, self.scene = clone(resolver), scene
        self.sliders = {name: self._slider(name) for name in self.start}
        self.reset = widgets.Button(description="Reset")
        super().__init__([*self.sliders.values(), self.reset])

        self._draw()
        for slider in self.sliders.values():
            slider.observe(self._draw, "value")
        self.reset.on_click(self._reset)

    def _slider(self, name: str) -> Any:
        import ipywidgets as widgets

        largest = max(1, *map(abs, self.start.values()))
        step = 5 if largest > 20 else 0.5
        limit = step * ceil(2 * largest / step)
        return widgets.FloatSlider(
            value=self.start[name],
            min=-limit,
            max=limit,
            step=step,
            description=name,
            readout_format=".0f" if step >= 1 else ".1f",
            continuous_update=False,  # every change resolves all the documents again
            style={"description_width": "9em"},
            layout={"width": "27em"},
        )

    def _draw(self, change: Any = None) -> None:
        weights = {name: slider.value for name, slider in self.sliders.items()}
        self._show(show_weights(self.resolver.set_params(weights=weights), *self.scene))

    def _reset(self, button: Any) -> None:
        for name, slider in self.sliders.items():
            slider.value = self.start[name]


def _weights_of(resolver: Weighted) -> dict[str, float]:
    if not isinstance(resolver, Weighted):
        raise CoreflibError(f"{resolver!r} has no weights to set. Try LappinLeass() or Mitkov().")
    return resolver.all_weights()
