"""From a lesson to its slides: what there is to see goes on the screen, and prose in the notes.

The sentences just before a thing lead up to it, and those just after say what to notice. They go
on its slide. A paragraph that defines a term, or is marked for it, gets a slide of its own.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, dropwhile, takewhile
from pathlib import Path
from typing import Any

from coreflib.course.content import number_of
from coreflib.course.updating import text_of
from coreflib.files import write_text
from tools.notebooks import ROOT
from tools.site import building
from tools.slides.blocks import LINK, Block, blocks, raw

MARK = "<!-- slide -->"
_WORDS = {"equation": 75, "passage": 50, "view": 45, "list": 35, "source": 20}  # on either side
_SENTENCE_END = re.compile(r"(?<!Mr\.)(?<!Ms\.)(?<!Dr\.)(?<!Mrs\.)(?<!al\.)(?<=[.?!])\s+(?![a-z])")
_NEEDS_A_KERNEL = re.compile(
    r"(?i)\b((the|this) cell|menu|slider|undo|drag|notebook|press|choose the)\b"
)
_LEANS_BACK = re.compile(r"(Its?|They|Their|That|Th[eo]se|The other|So|But|Then|If it|Both)\b")
_ASKS = re.compile(r"(?i)\?|\bguess\b|\bbefore you\b|\byourself\b")


@dataclass
class Slide:
    """Its body and its notes are paragraphs of MyST."""

    heading: str
    body: list[str]
    notes: list[str]

    def __str__(self) -> str:
        notes = [raw('<aside class="notes">'), *self.notes, raw("</aside>")]
        parts = [f"## {self.heading}", _div("fit", *self.body), *notes * bool(self.notes)]
        return "\n\n".join(parts).replace(MARK, "")


def build(destination: Path) -> None:
    """Make the decks in a folder that is new, empty or holds earlier ones. No notebook is run."""
    building.build(destination, write_decks, "revealjs", Path(__file__).parent)


def write_decks(folder: Path) -> None:
    """A page for each lesson, and one that lists them."""
    folder.mkdir()
    links = []
    for path in sorted(ROOT.glob("notebooks/*.ipynb")):
        cells = json.loads(path.read_bytes())["cells"]
        title = text_of(cells[0]).partition("\n")[0]
        parts = [f"---\norphan: true\n---\n{title}", *slides(cells), _discussion(number_of(path))]
        write_text(folder / f"{path.stem}.md", "\n\n".join(map(str, parts)))
        links.append(f'<a href="{path.stem}.html">{title[2:]}</a>')
    listing = f'<div class="fit" style="columns:2">{"<br>".join(links)}</div>'
    write_text(folder / "index.md", f"# Slides\n\n{raw(listing)}")


def slides(cells: list[dict[str, Any]]) -> list[Slide]:
    """The opening puzzle, and then the sections up to the quiz."""
    _title, *rest = (block for cell in cells for block in blocks(cell))
    opening = list(takewhile(lambda b: not b.text.startswith(("**After", "#", "````")), rest))
    sections: list[tuple[str, list[Block]]] = [("To begin", [])]
    goals = []
    for block in takewhile(lambda b: b.text != "## Test yourself", rest[len(opening) :]):
        if block.kind == "heading":
            sections.append((re.sub(r"^#+ (\d+\. )?", "", block.text), []))
        elif block.text.startswith("**After"):
            goals.append(block)
        else:
            sections[-1][1].append(block)
    sections.insert(1, ("This lesson", goals))
    return [_puzzle(opening), *(slide for each in sections for slide in _section(*each))]


def _puzzle(opening: list[Block]) -> Slide:
    """What follows the first question waits for a click, so that the class can vote."""
    at = next(at for at, block in enumerate(opening) if block.kind == "prose")
    texts = [block.text for block in opening]
    asked, *answer = re.split(r"(?s)(?<=\?)\s+(?![^.]*\?|.*\?$)", texts[at], maxsplit=1)
    later = [_div("fragment", text) for text in [*answer, *texts[at + 1 :]]]
    return Slide("To begin", [*texts[:at], asked, *later], ["Take a vote before you go on."])


def _section(heading: str, row: list[Block]) -> list[Slide]:
    found: list[Slide] = []
    waiting: list[str] = []  # prose that came before any slide
    unshown = [*map(_usable, row), []]
    for at, block in enumerate(row):
        if block.kind == "equation" and at and row[at - 1].kind == "equation":
            found[-1].body += [block.text, _comment(block, unshown[at + 1])]
        elif block.kind != "prose":
            lead = _lead(block, unshown[at - 1])
            is_answer = block.kind == "view" and _ASKS.search(lead)
            thing = _held_back(block.text) if is_answer else block.text
            before = [row[at - 1].text] * bool(lead)
            body = [_div("lead", lead), thing, _comment(block, unshown[at + 1])]
            found.append(Slide(heading, body, list(dict.fromkeys([*waiting, *before]))))
            waiting = []
        elif MARK in block.text or _has_a_term(unshown[at], row[at + 1 : at + 2]):
            sentences = unshown[at] or _sentences(block.text)
            unshown[at] = [] if re.search(r"[.?!]\W*$", sentences[-1]) else [sentences.pop()]
            found.append(Slide(heading, [" ".join(sentences)], [*waiting, block.text]))
            waiting = []
        else:
            (found[-1].notes if found else waiting).append(block.text)
    return found or [Slide(heading, waiting[:1], waiting)] * bool(waiting)


def _has_a_term(sentences: list[str], following: list[Block]) -> bool:
    """Whether a paragraph defines one in a sentence that the next slide will not show."""
    rest = list(sentences)
    for block in following:
        _lead(block, rest)
    return any("**" in sentence for sentence in rest)


def _held_back(view: str) -> str:
    """An answer waits for a click, but not the data that the question is about."""
    kind = "printed" if 'class="code"' in view else "view"
    return view.replace(f'class="{kind}"', f'class="{kind} fragment"', 1)


def _lead(thing: Block, sentences: list[str]) -> str:
    """Takes the last sentences away. They must make sense without those that are left."""
    taken = list(_within(thing, sentences[::-1]))[::-1]
    if taken != sentences:
        taken = list(dropwhile(_LEANS_BACK.match, taken))
    del sentences[len(sentences) - len(taken) :]
    return " ".join(taken)


def _comment(thing: Block, sentences: list[str]) -> str:
    """Takes the first sentences away, up to one that leads on to the next thing."""
    if thing.kind in ("list", "source"):
        return ""
    taken = list(takewhile(lambda each: not each.endswith((":", "?")), _within(thing, sentences)))
    del sentences[: len(taken)]
    return _div("comment" if thing.kind == "equation" else "comment fragment", " ".join(taken))


def _within(thing: Block, sentences: list[str]) -> Iterator[str]:
    """As many as there is room for. To finish a paragraph, there is some more."""
    lengths, room = [len(each.split()) for each in sentences], _WORDS.get(thing.kind, 0)
    for sentence, words in zip(sentences, accumulate(lengths), strict=True):
        if words <= room or sum(lengths) <= 1.5 * room:
            yield sentence


def _usable(block: Block) -> list[str]:
    """The sentences that may join another thing's slide: none from an instruction to click on."""
    if block.kind != "prose" or MARK in block.text:
        return []
    return list(takewhile(lambda each: not _NEEDS_A_KERNEL.search(each), _sentences(block.text)))


def _sentences(paragraph: str) -> list[str]:
    """Never cut inside emphasis, code, brackets, a quotation or a formula."""
    found = [""]
    for piece in _SENTENCE_END.split(paragraph):
        marks = [found[-1].count(each) for each in ("**", "*", "`", "$", '"')]
        if any(count % 2 for count in marks) or found[-1].count("(") > found[-1].count(")"):
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found[1:]


def _discussion(number: str) -> Slide:
    """The lesson's questions for a class, with its usual misunderstandings as the notes."""
    page = (ROOT / "docs/lesson-notes.md").read_text(encoding="utf-8")
    section = LINK.sub(r"\1", page.partition(f"\n## [{number} ")[2].partition("\n## ")[0])
    watch, discuss = (
        re.sub(r"(?m)^  ", "", re.findall(rf"- \*\*{name}\*\*\n((?:  .*\n?)+)", section)[0])
        for name in ("Watch for", "Discuss")
    )
    return Slide("To discuss", [discuss], ["Watch for these misunderstandings.", watch])


def _div(classes: str, *paragraphs: str) -> str:
    parts = [raw(f'<div class="{classes}">'), *paragraphs, raw("</div>")]
    return "\n\n".join(parts) if any(paragraphs) else ""
