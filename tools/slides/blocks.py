"""A lesson as a row of blocks of MyST: headings, prose, and things to look at."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any, Literal, NamedTuple

from pygments import formatters, highlight, lexers  # type: ignore[import-untyped, unused-ignore]

from coreflib.course.updating import text_of

Kind = Literal["heading", "prose", "equation", "passage", "list", "view", "source"]

LINK = re.compile(r"\[([^][]*)\]\([^)\s]+\)")
_STARTS: dict[str, Kind] = {
    "#": "heading",
    "$$": "equation",
    ">": "passage",
    "|": "passage",
    "1. ": "list",
    "- ": "list",
    "": "prose",
}
_DOCSTRING = re.compile(r'(?s)(?<=:\n) +""".*?"""\n')
_CODE_LINES, _LIST_WORDS = 24, 160  # at most, on one slide


class Block(NamedTuple):
    kind: Kind
    text: str


def blocks(cell: dict[str, Any]) -> Iterator[Block]:
    """A text cell's paragraphs, or what a code cell shows."""
    if cell["cell_type"] == "code":
        yield from _of_code(cell)
        return
    for text in filter(None, map(str.strip, LINK.sub(r"\1", text_of(cell)).split("\n\n"))):
        kind = _STARTS[next(filter(text.startswith, _STARTS))]
        yield from (Block(kind, part) for part in (_in_parts(text) if kind == "list" else [text]))


def raw(html: str) -> str:
    """HTML, as MyST passes it on."""
    return f"````{{raw}} html\n{html}\n````"


def _of_code(cell: dict[str, Any]) -> Iterator[Block]:
    """Its outputs, and its code if that has a new part, a text, or data that no picture shows."""
    code = re.sub(r"(?m)^(from .* )?import (\([^)]*\)|.*)\n+", "", text_of(cell) + "\n").strip()
    printed, views = "", []
    for output in cell["outputs"]:
        data = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
        if source := data.get("text/markdown"):
            if "<details>" not in source:  # folded source would give an exercise away
                yield from _source(source.removeprefix("```python\n").removesuffix("```"))
        elif "text/html" not in data:
            printed += "".join(output.get("text", data.get("text/plain", "") + "\n"))
        elif not data["text/plain"].startswith("Using "):  # a banner says what was loaded
            views.append(re.sub(r"(?s)<(script|style)>.*?</\1>", "", data["text/html"]))
    if re.search(r'(?m)^(@feature|class |\w+ = .*"""$)', code):
        yield from _source(code)
    elif not views and re.match(r"\w+ = [\[{]", code):
        views.append(_pre(_highlighted(code)))
    if printed:
        views.append(_pre(escape(printed.rstrip()), "printed"))
    if views:
        yield Block("view", _view("".join(views)))


def _source(code: str) -> Iterator[Block]:
    """A long function loses its docstring, and may go on over several slides in equal parts."""
    for function in code.split("\n\n\n"):
        is_long = function.count("\n") >= _CODE_LINES
        lines = _highlighted(_DOCSTRING.sub("", function) if is_long else function).splitlines()
        size = -(len(lines) // -(1 + (len(lines) - 1) // _CODE_LINES))
        for at in range(0, len(lines), size):
            yield Block("source", _view(_pre("\n".join(lines[at : at + size]))))


def _highlighted(code: str) -> str:
    formatter = formatters.HtmlFormatter(noclasses=True, nowrap=True)
    return str(highlight(code, lexers.PythonLexer(), formatter))


def _pre(html: str, kind: str = "code") -> str:
    return f'<pre class="{kind}">{html}</pre>'


def _view(html: str) -> str:
    return raw(f'<div class="view">{html}</div>')


def _in_parts(items: str) -> list[str]:
    parts = [""]
    for item in re.split(r"\n(?=\d+\. |- )", items):
        if parts[-1] and len(f"{parts[-1]} {item}".split()) > _LIST_WORDS:
            parts.append("")
        parts[-1] = f"{parts[-1]}\n{item}".lstrip()
    return parts
