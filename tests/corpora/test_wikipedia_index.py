import bz2
import gzip
import os
import sqlite3
import tracemalloc
from contextlib import closing
from xml.sax.saxutils import escape

import pytest

from coreflib.corpora import index_wikipedia, temporary_wikipedia
from coreflib.corpora.wikipedia import check_index, index_path, open_index, read_export, read_page
from coreflib.errors import CoreflibError, MissingResource
from coreflib.files import bundled

INVENTED = bundled("datasets") / "wikipedia" / "invented.xml"
XML = INVENTED.read_bytes()


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("COREFLIB_WIKIPEDIA", raising=False)


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "export").write_bytes(data)
        return tmp_path / "export"

    return save


def revision(text, time=""):
    return f"<revision><timestamp>{time}</timestamp><text>{escape(text)}</text></revision>"


def export(pages, start="<mediawiki>"):
    body = "".join(f"<page><title>{title}</title>{rest}</page>" for title, rest in pages.items())
    return f"{start}{body}</mediawiki>".encode()


def page(title):
    with open_index() as index:
        return index.page(title)


FORMS = {
    "plain": XML,
    "gzip": gzip.compress(XML),
    "bz2 multistream": bz2.compress(XML[:900]) + bz2.compress(XML[900:]),
    "schema 0.3": XML.replace(b"0.11", b"0.3")
    .replace(b"<ns>0</ns>", b"")
    .replace(b"<ns>1</ns>", b""),
    "windows": XML.decode().replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_export_gives_the_same_pages(form, saved):
    index_wikipedia(saved(FORMS[form]))
    assert page("marigold") == page("Marigold_Line")
    assert page("Marigold").paragraph == (
        "The Marigold Line is a company that carries passengers and cars across the Ulmen Sound."
    )
    assert page("Marigold").categories == ["Shipping companies", "Employers in Port Averil"]
    assert [title for title, _ in page("Petrel").senses][:2] == ["Petrel (novel)", "Petrel (ferry)"]
    assert page("Talk:Ferry") is None and page("Marigold line") is None


def test_old_exports_tell_articles_by_title_and_the_latest_revision_counts(saved):
    start = "<mediawiki><siteinfo><namespace>Portal</namespace></siteinfo>"
    history = revision("new", "2004-02") + revision("old", "2003-11")
    pages = {"Portal:Sea": revision("a"), "User:Ada": revision("b"), "Petrel: Two": history}
    assert list(read_export(saved(export(pages, start)))) == [("Petrel: Two", "new")]


def test_redirects_are_followed_but_not_for_ever(saved):
    leads = {"A": "b#Part", "B": "C", "Loop": "Loop", "Lost": "Nowhere"}
    pages = {title: revision(f"#redirect [[{to}]]") for title, to in leads.items()}
    index_wikipedia(saved(export(pages | {"C": revision("Here.")})))
    assert (page("A").paragraph, page("Loop"), page("Lost")) == ("Here.", None, None)


@pytest.mark.parametrize(
    "before",
    [
        ":''For the bird, see [[Petrel]].''\n",
        "{{Other uses|Raft (disambiguation)}}{{Disambiguation needed}}\n",
        "{| class=wide\n| a cell\n|}\n",
        "<!-- {{dab}} [[Category:Drafts]] -->__NOTOC__\n\n",
        "[[Image:Raft.png|A [[log]] afloat]]\n\n",
        "[[File:Raft.png|From [https://example.org a site] [1]]]\n",
        "{{Infobox|a={{b|{{c}}}}\n\n|d=<math>{{x}</math>\n|}}<ref name=a/><ref>A\n\nb</ref>",
    ],
)
def test_the_first_paragraph_is_the_first_prose(before):
    found = read_page(f"{before}A '''raft'''&nbsp;[[float]]s\nwell.<ref name=a/>\n\nIt is slow.")
    assert found == ("A raft floats well.", [], "", ())


@pytest.mark.parametrize("history", [False, True])
def test_memory_does_not_grow_with_the_export(history, saved):
    text = revision("word " * 2000)
    path = saved(export({"A": text * 500} if history else dict.fromkeys(range(500), text)))
    next(read_export(INVENTED))  # imports are not the reader's memory
    tracemalloc.start()
    count = sum(1 for _ in read_export(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == (1 if history else 500) and peak < path.stat().st_size / 5


BAD = {
    "cut": (XML[:3000], r"export:\d+: the XML is cut short"),
    "cut bz2": (bz2.compress(XML)[:-20], "archive is cut short"),
    "cut gzip": (gzip.compress(XML)[:-20], "archive is cut short"),
    "damaged bz2": (b"BZh9" + XML, "damaged"),
    "empty": (b"", "does not start as XML"),
    "encoding": (b'<?xml version="1.0" encoding="shift_jis"?>' + XML, "UTF-8"),
    "web page": (b"<html><p>Not found</p></html>", "not a MediaWiki export"),
    "stub dump": (export({"A": revision("")}), "no article with text"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_export_leaves_the_index_as_it_was(name, saved):
    index = index_wikipedia(INVENTED)
    before, (data, message) = index.read_bytes(), BAD[name]
    with pytest.raises(CoreflibError, match=message):
        index_wikipedia(saved(data))
    assert index.read_bytes() == before and list(index.parent.iterdir()) == [index]


def test_a_file_that_is_no_index_is_neither_read_nor_overwritten(saved, monkeypatch):
    monkeypatch.setenv("COREFLIB_WIKIPEDIA", str(path := saved(XML)))
    for action in (check_index, lambda: index_wikipedia(path)):
        with pytest.raises(CoreflibError, match="not a Wikipedia index"):
            action()
    assert path.read_bytes() == XML


def test_an_index_of_another_format_or_a_damaged_one_can_be_built_again():
    with closing(sqlite3.connect(index_wikipedia(INVENTED))) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(MissingResource, match="format 99"):
        check_index()
    os.truncate(index_wikipedia(INVENTED), 200)
    with pytest.raises(MissingResource, match="cannot be read"):
        check_index()
    index_wikipedia(INVENTED)
    assert page("Ferry")


@pytest.mark.parametrize("named", [False, True])
def test_a_temporary_index_leaves_ones_own_alone(named, saved, tmp_path, monkeypatch):
    if named:
        monkeypatch.setenv("COREFLIB_WIKIPEDIA", str(tmp_path / "mine.sqlite"))
    own = index_wikipedia(saved(export({"Mine": revision("Mine.")})))
    with pytest.raises(KeyError), temporary_wikipedia() as temporary:
        assert page("Ferry") and not page("Mine")
        raise KeyError
    assert index_path() == own and page("Mine") and not temporary.exists()


def test_the_command(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("coreflib.corpora.wikipedia.shows_bars", lambda: True)
    status, output, progress = cli("data", "--wikipedia", INVENTED)
    assert status == 0 and str(index_path()) in output and "100%" in progress and page("Ferry")
    for arguments, message in [
        (["--wikipedia", tmp_path / "absent.xml"], "absent.xml: cannot be read"),
        (["gum", "--wikipedia", INVENTED], "stands alone"),
        (["wikipedia"], "--wikipedia DUMP"),
    ]:
        status, _, error = cli("data", *arguments)
        assert status == 2 and message in error
