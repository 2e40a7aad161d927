"""Wikipedia as a knowledge source: an index of its pages by title, in one SQLite file.

It is built from a MediaWiki XML export or dump, and keeps only a little of each page.
COREFLIB_WIKIPEDIA names the file, if the one in the cache will not do.
"""

from __future__ import annotations

import bz2
import gzip
import html
import json
import os
import re
import sqlite3
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError, iterparse
from xml.parsers.expat import ErrorString

from coreflib.corpora.store import cache_folder
from coreflib.errors import CoreflibError, FormatError, MissingResource
from coreflib.files import bundled, replacing
from coreflib.runtime import shows_bars

FORMAT_VERSION = 1

_VARIABLE = "COREFLIB_WIKIPEDIA"
_SIGNATURE = b"CfWp"  # SQLite's application id, which it keeps at byte 68
_MAX_REDIRECTS = 5
_FIX = f"Build one with `coreflib data --wikipedia DUMP`, or set {_VARIABLE} to one."


def index_path() -> Path:
    """Where the index is, or will be."""
    chosen = os.environ.get(_VARIABLE)
    return Path(chosen).expanduser() if chosen else cache_folder() / "wikipedia.sqlite"


def index_wikipedia(
    export: str | Path, index: str | Path | None = None, *, progress: bool = True
) -> Path:
    """Index a MediaWiki XML export or dump (plain, .bz2 or .gz), and return the index's path.

    Without `index`, it goes where the features look. An earlier index is replaced only on success.
    """
    source, target = Path(export).expanduser(), Path(index or index_path()).expanduser()
    try:
        if target.is_file() and target.stat().st_size and not _is_index(target):
            raise CoreflibError(f"{target}: is not a Wikipedia index. Move it, or name another.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as scratch, closing(sqlite3.connect(scratch)) as database:
            _fill(database, source, progress)
    except (OSError, sqlite3.Error) as error:
        raise CoreflibError(f"{target}: cannot be written: {error}.") from None
    return target


@contextmanager
def temporary_wikipedia(export: str | Path | None = None) -> Iterator[Path]:
    """Within a `with` block, use an index of this export, or of the course's invented pages.

    Your own index is left alone.
    """
    source = export or bundled("datasets") / "wikipedia" / "invented.xml"
    before = os.environ.get(_VARIABLE)
    with TemporaryDirectory() as folder:
        index = index_wikipedia(source, Path(folder) / "wikipedia.sqlite", progress=False)
        os.environ[_VARIABLE] = str(index)
        try:
            yield index
        finally:
            if before is None:
                os.environ.pop(_VARIABLE, None)
            else:
                os.environ[_VARIABLE] = before


class Index:
    """An open index."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def page(self, title: str) -> Page | None:
        """The page with this title, or the one to which it redirects."""
        for _ in range(_MAX_REDIRECTS + 1):
            query = "SELECT page FROM pages WHERE title = ?"
            row = self._database.execute(query, [_canonical(title)]).fetchone()
            page = Page(*json.loads(row[0])) if row else None
            if page is None or not page.redirect:
                return page
            title = page.redirect
        return None  # the redirects go round in a circle


@contextmanager
def open_index() -> Iterator[Index]:
    """The index, for reading."""
    path = index_path()
    if not path.is_file():
        raise MissingResource(f"There is no Wikipedia index at {path}. {_FIX}")
    try:
        if not _is_index(path):
            raise MissingResource(f"{path} is not a Wikipedia index. {_FIX}")
        with closing(sqlite3.connect(path)) as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            if version != FORMAT_VERSION:
                raise MissingResource(
                    f"The index {path} has format {version}, not {FORMAT_VERSION}. {_FIX}"
                )
            yield Index(database)
    except (OSError, sqlite3.Error) as error:
        raise MissingResource(f"The index {path} cannot be read: {error}. {_FIX}") from None


def check_index() -> None:
    """Raise MissingResource unless there is an index that can be read."""
    with open_index() as index:
        index.page("")


def _is_index(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(72)[68:] == _SIGNATURE


def _fill(database: sqlite3.Connection, export: Path, progress: bool) -> None:
    database.executescript(f"""
        PRAGMA journal_mode = OFF;
        PRAGMA application_id = {int.from_bytes(_SIGNATURE)};
        PRAGMA user_version = {FORMAT_VERSION};
        CREATE TABLE pages (title TEXT PRIMARY KEY, page TEXT);
    """)
    with closing(read_export(export, progress)) as pages:
        rows = ((_canonical(title), json.dumps(read_page(wikitext))) for title, wikitext in pages)
        added = database.executemany("INSERT OR REPLACE INTO pages VALUES (?, ?)", rows).rowcount
    if added < 1:
        raise CoreflibError(f"{export}: holds no article with text. Use a pages-articles dump.")
    database.commit()


# Streaming an export, of any schema version, one page at a time

_ADVICE = "Give a whole pages-articles dump or a file from Special:Export, plain, .bz2 or .gz."

# The oldest exports do not list their namespaces.
_NAMESPACES = ("Talk", "User", "User talk", "Wikipedia", "Image", "Template", "Help", "Category")


def read_export(path: Path, progress: bool = False) -> Generator[tuple[str, str], None, None]:
    """The title and latest wikitext of each page in the namespace of articles."""
    from tqdm import tqdm

    try:
        size = path.stat().st_size
        is_shown = progress and shows_bars()
        bar = tqdm(total=size, desc=path.name, unit="B", unit_scale=True, disable=not is_shown)
        with bar, path.open("rb") as file:
            for article in _articles(_decompressed(file), path):
                yield article
                bar.update(file.tell() - bar.n if size else 0)  # a pipe has no size
            bar.update(size - bar.n)
    except ParseError as error:
        problem = f"the XML is cut short or malformed ({ErrorString(error.code)}). {_ADVICE}"
        raise FormatError(str(path), error.position[0], problem) from None
    except (EOFError, zlib.error, OSError) as error:
        if cause := getattr(error, "strerror", None):
            raise CoreflibError(f"{path}: cannot be read: {cause}.") from None
        raise CoreflibError(f"{path}: the archive is cut short or damaged. {_ADVICE}") from None


def _decompressed(file: BufferedReader) -> Any:
    start = file.peek(3)
    if start.startswith(b"BZh"):
        return bz2.BZ2File(file)
    return gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file


def _articles(stream: Any, path: Path) -> Iterator[tuple[str, str]]:
    events = iterparse(stream, ("start", "end"))
    try:
        _, root = next(events)
    except (ParseError, ValueError, LookupError):  # the last two are for odd encodings
        raise CoreflibError(f"{path}: does not start as XML in UTF-8. {_ADVICE}") from None
    if root.tag.rpartition("}")[2] != "mediawiki":
        raise CoreflibError(f"{path}: is not a MediaWiki export. {_ADVICE}")
    prefixes = {f"{name}:" for name in _NAMESPACES}
    parent, latest, wikitext = root, "", ""
    for event, element in events:
        match event, element.tag.rpartition("}")[2]:
            case "end", "namespace" if element.text:
                prefixes.add(f"{element.text}:")
            case "start", "page":
                parent, latest, wikitext = element, "", ""
            case "end", "revision":
                time = element.findtext("{*}timestamp", "")
                if time >= latest:
                    latest, wikitext = time, element.findtext("{*}text", "")
                if element in parent:
                    parent.remove(element)  # or a long history would pile up
            case "end", "page":
                title = element.findtext("{*}title", "").strip()
                by_title = "other" if title.startswith(tuple(prefixes)) else "0"
                if title and wikitext and element.findtext("{*}ns", by_title).strip() == "0":
                    yield title, wikitext
                root.clear()
            case "end", "logitem":
                root.clear()


# A page's markup, which is read as English Wikipedia writes it

_LINK = r"\[\[\s*:?([^\[\]|#\n]+)"
_REDIRECT = re.compile(rf"\s*#redirect\s*:?\s*{_LINK}", re.I)
_CATEGORY = re.compile(r"\[\[\s*category\s*:([^\[\]|\n]+)", re.I)
_LIST_ITEM = re.compile(rf"^[*#].*?{_LINK}.*", re.M)
_HEADING = re.compile(r"^=.+=\s*$", re.M)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_DISAMBIGUATION = re.compile(
    r"__DISAMBIG__|\{\{\s*(?!italic)(?:[\w -]*disambiguation|disambig|disamb|dab|hndis|geodis"
    r"|surname|given name)\s*[|}]",
    re.I,
)
_MARKUP = [
    (r"<(ref|gallery|imagemap|math|table)\b[^<>]*(?<!/)>.*?</\1\s*>", ""),  # with their content
    (r"\{\{(?:(?!\{\{).)*?\}\}", ""),  # a template
    (r"^[ :]*\{\|(?:(?!\{\|).)*?^ *\|\}", ""),  # a table
    (r"\[(?:https?:)?//[^\s\]]+ *([^\[\]]*)\]", r"\1"),  # a link to another site
    (r"\[\[(?!\s*(?:file|image|category)\s*:)(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1"),  # a link
    (r"\[\[.*?\]\]+", ""),  # the links that remain are pictures and categories
    (r"<br\b[^<>]*>", " "),
    (r"</?[a-z][^<>]*>|''+|__[a-z]+__", ""),  # other tags, emphasis and switches
    (r"^:[^\n]*", ""),  # an indented note, such as "For the bird, see …"
]


class Page(NamedTuple):
    """An article has a first paragraph and categories. Other pages only lead to articles."""

    paragraph: str = ""
    categories: Sequence[str] = ()
    redirect: str = ""
    senses: Sequence[Sequence[str]] = ()  # of a disambiguation page: each title, with its line


def _canonical(title: str) -> str:
    """A title as MediaWiki stores it. Case matters, except in the first letter."""
    title = " ".join(title.replace("_", " ").split())
    return title[:1].upper() + title[1:]


def read_page(wikitext: str) -> Page:
    """What the features need of a page. Templates are dropped, not expanded."""
    wikitext = _COMMENT.sub("", wikitext)
    if redirect := _REDIRECT.match(wikitext):
        return Page(redirect=_canonical(redirect[1]))
    if _DISAMBIGUATION.search(wikitext):
        items = _LIST_ITEM.finditer(wikitext)
        return Page(senses=[(_canonical(item[1]), item[0]) for item in items])
    lead = _HEADING.split(wikitext, maxsplit=1)[0]
    return Page(next(_paragraphs(lead), ""), [*map(_canonical, _CATEGORY.findall(wikitext))])


def _paragraphs(wikitext: str) -> Iterator[str]:
    for markup, replacement in _MARKUP:
        changes = 1
        while changes:  # what is nested goes from the inside out
            wikitext, changes = re.subn(markup, replacement, wikitext, flags=re.I | re.M | re.S)
    for block in re.split(r"\n\s*\n", html.unescape(wikitext)):
        if re.search(r"\w", block):
            yield " ".join(block.split())
