import json
import random

import pytest

from coreflib import CoreflibError, catalogue, evaluate
from coreflib.corpora import example
from coreflib.course import (
    available_features,
    corpus_or_classroom,
    recompute,
    results,
    scoreboard,
    stored,
)
from coreflib.course.results import result_file, runs, slow_runs, stored_costs
from coreflib.features import SOON_FEATURES
from tools import notebooks, pages, storing


def sample(seconds=120, longest=30):
    """A fixed random choice of the quick runs, which together took about this much CPU time."""
    quick = sorted(set(runs()) - slow_runs())
    random.Random(0).shuffle(quick)
    for name in quick:
        cost = stored_costs(name).get("cpu_seconds", 10)
        if cost <= min(seconds, longest):
            seconds -= cost
            yield name


def flattened(record, path=()):
    if isinstance(record, list):
        record = dict(enumerate(record))
    if not isinstance(record, dict):
        return {path: record}
    return {
        k: v for key, inner in record.items() for k, v in flattened(inner, (*path, key)).items()
    }


def test_every_run_is_stored_with_its_settings():
    assert {path.stem for path in result_file("any").parent.glob("*.json")} == set(runs())
    assert all(stored(name)["settings"]["corpus"] for name in runs())
    assert [name for name in runs() if "pronouns" in stored(name) and not stored_costs(name)] == []


def test_every_resolver_has_a_run_in_the_standard_setting():
    for method in catalogue.methods("resolver"):
        settings = stored(method.name)["settings"]
        assert [settings[key] for key in ("corpus", "split")] == ["ontogum", "dev"], method.name


def test_slow_runs_exist_and_are_never_sampled():
    assert {"fair-domains", "soon-litbank"} <= slow_runs() <= set(runs())
    assert "hobbs-litbank" in set(runs()) - slow_runs()
    assert len(set(sample()) - slow_runs()) == len(list(sample())) > 5


def test_costs_are_stored_beside_a_record_but_are_no_part_of_it(monkeypatch, tmp_path):
    run = {"tiny": lambda: evaluate("recency", [example("ferry")])}
    monkeypatch.setattr(results, "runs", lambda: run)
    monkeypatch.setattr(results, "result_file", lambda name: tmp_path / name)
    assert stored_costs("tiny") == {}
    storing.store("tiny")
    assert stored("tiny") == json.loads(json.dumps(recompute("tiny")))
    costs = stored_costs("tiny")
    assert costs["training_seconds"] is None and costs["words_per_second"] > 0


@pytest.mark.slow
def test_a_failed_run_is_named(capfd):
    assert storing.store_all(["no-such-run"], jobs=1) == ["no-such-run"]
    assert "no-such-run" in capfd.readouterr().err


@pytest.mark.needs("ontogum", "gum", "litbank", "wordnet")
@pytest.mark.parametrize("name", list(sample()))
def test_stored_results_can_be_recomputed(name):
    # Another version of spaCy or scikit-learn may move a few decisions, and small groups feel it.
    def headline(record):
        return {path: value for path, value in flattened(record).items() if "by_genre" not in path}

    assert headline(recompute(name)) == pytest.approx(headline(stored(name)), abs=0.005)


def test_generated_pages_are_current():
    for path, text in pages.pages().items():
        assert (notebooks.ROOT / path).read_text(encoding="utf-8") == text, path


def test_the_scoreboard_shows_settings_that_differ_as_columns():
    same, mixed = scoreboard("sieve", "soon").text, scoreboard("soon", "soon-spacy").text
    assert "syntax: corpus" in same and "Syntax" not in same
    assert "syntax: corpus" not in mixed and "spacy" in mixed


def test_the_scoreboard_keeps_mention_sources_and_pronoun_resolvers_apart():
    board = scoreboard("sieve", "hobbs", "default", "soon-gold", "soon", "lrc")
    lines = [line if line.endswith(":") else line.split()[0] for line in board.text.splitlines()]
    assert lines[1:-1] == [
        *("Whole chains, parser mentions:", "sieve", "soon"),
        *("Pronouns only, parser mentions:", "hobbs", "lrc"),
        *("Whole chains, learned mentions:", "default"),
        *("Whole chains, gold mentions:", "soon-gold"),
    ]
    assert board.html.count('<th colspan="6"') == 4


def test_a_stored_run_that_links_only_pronouns_says_so():
    scored = {name: stored(name) for name in results.runs()}
    scored = {n: r for n, r in scored.items() if "conll" in r and "pronouns" in r}
    marked = {name for name, record in scored.items() if record.get("pronouns_only")}
    assert {"recency", "hobbs-test", "cogniac", "ge", "pronoun-em", "self-training"} <= marked
    assert not marked & {"hobbs-match", "vieira-poesio", "soon", "default"}
    for name in ("hobbs", "sieve"):
        record = results.as_record(evaluate(name, [example("ferry")]))
        assert record.get("pronouns_only", False) == (name == "hobbs")


def test_a_lesson_without_downloads_says_so_and_carries_on(monkeypatch, tmp_path, capsys):
    monkeypatch.delenv("COREFLIB_DATA", raising=False)
    monkeypatch.setenv("COREFLIB_CACHE", str(tmp_path))
    assert len(corpus_or_classroom("ontogum", "dev", sample=2)) == 9
    assert len(available_features(SOON_FEATURES)) == 11
    banners = capsys.readouterr().out
    assert "Using the classroom corpus" in banners and "Leaving out semclass" in banners


def test_the_scoreboard_grows_from_lesson_to_lesson():
    early, late = scoreboard(through="03").text, scoreboard("sieve-reversed", through="07").text
    assert "hobbs" in early and "sieve" not in early
    assert [line.split()[:2] for line in late.splitlines()[2:4]] == [
        ["03", "recency"],
        ["03", "hobbs"],
    ]
    assert late.index("soon") < late.index("sieve-reversed")
    with pytest.raises(CoreflibError, match="lesson"):
        scoreboard(through="77")


def test_the_whole_scoreboard_has_one_setting():
    caption = scoreboard(through="18").text.splitlines()[-1]
    assert "corpus: ontogum, split: dev, syntax: corpus, singletons: drop, match: exact" in caption


@pytest.mark.needs("ontogum")
def test_an_entry_joins_the_scoreboard_only_in_its_setting():
    entry = evaluate("recency", "ontogum")
    rows = scoreboard(through="03", entries={"mine": entry}).text.splitlines()
    assert rows[4].split() == ["mine", *rows[2].split()[2:]]
    for entries, complaint in [
        ({"mine": evaluate("recency", "classroom")}, "classroom for mine"),
        ({"mine": evaluate("recency", "ontogum", mentions="gold")}, "gold for mine"),
        ({"hobbs": entry}, "already"),
        ({"mine": 0.7}, "evaluate"),
    ]:
        with pytest.raises(CoreflibError, match=complaint):
            scoreboard(through="03", entries=entries)
