"""Small tables."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from coreflib.display.markup import View, safe
from coreflib.metrics.scoring import text_table

_SHORT = 16  # letters


def table(
    rows: Iterable[Mapping[str, Any]], caption: str = "", decimals: int | None = None
) -> View:
    """A table with a row for each dictionary and a column for each key."""
    rows = list(rows)
    columns = list(dict.fromkeys(key for row in rows for key in row))
    cells = [[_cell(row.get(column), decimals) for column in columns] for row in rows]
    is_text = [any(_is_text(row.get(column)) for row in rows) for column in columns]
    styles = [f"text-align:{'left' if left else 'right'};padding:0.25em 0.7em" for left in is_text]

    def line(tag: str, values: list[str]) -> str:
        inner = (
            f'<{tag} style="{style}{_wrapping(value) if tag == "td" else ""}">{safe(value)}</{tag}>'
            for style, value in zip(styles, values, strict=True)
        )
        return f"<tr>{''.join(inner)}</tr>"

    body = "\n".join(line("td", values) for values in cells)
    html = (
        '<table style="margin:0.3em 0;border-collapse:collapse;table-layout:auto">\n'
        f"<thead>{line('th', columns)}</thead>\n<tbody>\n{body}\n</tbody></table>"
    )
    note = f'<p style="font-size:90%;margin:0">{safe(caption)}</p>' if caption else ""
    text = text_table(
        [list(map(str, columns)), *cells], text_columns=[*is_text, False].index(False)
    )
    return View(html + note, f"{text}\n{caption}".strip("\n"))


def _wrapping(value: str) -> str:
    """A short cell stays on one line, however long its neighbours are."""
    return ";white-space:nowrap" if len(value) <= _SHORT and {" ", "-"} & set(value) else ""


def _is_text(value: Any) -> bool:
    return isinstance(value, bool) or not isinstance(value, Real | None)


def _cell(value: Any, decimals: int | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    if isinstance(value, Real):
        return f"{float(value):.3g}" if decimals is None else f"{float(value):.{decimals}f}"
    return "" if value is None else str(value)
