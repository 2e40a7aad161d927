"""What the viewers, sliders and the lab share."""

from collections.abc import Sequence
from typing import Any

from coreflib.display.markup import View


class Interactive:
    """Controls above a picture where a kernel is running, and the picture alone anywhere else."""

    still: View

    def __init__(self, controls: Sequence[Any]) -> None:
        import ipywidgets as widgets

        self.picture = widgets.HTML()
        self.picture.add_class("jp-RenderedHTMLCommon")  # JupyterLab's style for tables and text
        row = widgets.HBox(list(controls), layout={"flex_flow": "wrap"})
        self.widget = widgets.VBox([row, self.picture])

    def _show(self, view: View) -> None:
        self.still = view
        self.picture.value = view._repr_html_()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = {"text/html": self.still._repr_html_(), "text/plain": self.still.text}
        return self.widget._repr_mimebundle_(**options) | still
