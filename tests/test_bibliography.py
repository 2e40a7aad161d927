"""Every work that the catalogue cites is in the bibliography."""

import re
from pathlib import Path

from coreflib import catalogue

PAGE = Path(__file__).parents[1] / "docs/bibliography.md"


def citations(paper):
    """Each author-and-year in a `paper` field, with the venue if it names one."""
    for part in filter(None, paper.split("; ")):
        match = re.fullmatch(r"(?:.*after )?(\D+) (\d{4}(?:, \d{4})*)( \(.+\))?", part)
        assert match, f"{paper!r} is not in the form 'Author 2001, 2002; One & Other 2003'"
        yield from (f"{match[1]} {year}{match[3] or ''}" for year in match[2].split(", "))


def test_a_field_may_cite_several_works():
    found = citations("Lee et al. 2017, 2018; after Ng & Cardie 2002 (EMNLP)")
    assert list(found) == ["Lee et al. 2017", "Lee et al. 2018", "Ng & Cardie 2002 (EMNLP)"]


def test_every_paper_of_the_catalogue_has_an_entry():
    entries = re.findall(r"^\| (.+?) \|", PAGE.read_text(encoding="utf-8"), re.M)
    listed = {*entries, *(entry.split(" (")[0] for entry in entries)}
    cited = {each for method in catalogue.methods() for each in citations(method.paper)}
    assert cited and cited - listed == set()
