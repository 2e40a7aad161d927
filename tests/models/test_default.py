import gzip
import json
from pathlib import Path

import numpy as np
import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.features import Pairs
from coreflib.language import describe
from coreflib.models import default as shipped
from coreflib.models import get_model, load_model, save_model
from coreflib.models.voting import pooled

VERSION_2 = Path(__file__).parents[1] / "data" / "model-version-2.json.gz"


def test_it_needs_no_corpus_and_no_wordnet(monkeypatch, tmp_path):
    monkeypatch.delenv("COREFLIB_DATA", raising=False)
    monkeypatch.setenv("COREFLIB_CACHE", str(tmp_path))
    assert not any(f.needs or f.needs_wordnet for f in get_model("default").trained.features)
    assert repr(coreflib.resolve("Ada met Tom. She thanked him.")) == "Ada = She\nTom = him"


def test_a_subject_and_its_object_stay_apart():
    assert repr(coreflib.resolve("Ada met Grace. She thanked her.")) == "Ada = She\nGrace = her"


@pytest.mark.parametrize("mentions", ["learned", "parser", "gold"])
def test_it_works_on_texts_of_another_source_with_any_mentions(mentions):
    assert coreflib.evaluate("default", "classroom", mentions=mentions).conll > 0.6


def test_a_saved_default_holds_its_own_weights(tmp_path):
    save_model(get_model("default"), tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text())["model"] == "committee"


def test_votes_are_pooled_over_a_chain():
    document = coreflib.labelled("[A dog]1 ran. [It]1 sat. [A cat]2 came. [It]1 left.")
    pairs = Pairs.of(
        document, describe(document, document.mentions), [(0, 1), (0, 3), (1, 3), (2, 3)]
    )
    odds, probabilities = np.array([3.0, 2.0, 3.0, 4.0]), np.array([0.5, 0.2, 0.6, 0.4])
    links, votes = pooled(pairs, odds, probabilities, threshold=0.3)
    together, alone = 5 / 10 / 2 + (0.6 + 0.4) / 4, 4 / 10 / 2 + 0.4 / 2
    assert votes == pytest.approx([3 / 4 / 2 + 0.5 / 2, together, together, alone])
    assert links == {1: 0, 3: 1}  # though phrase 2 has the best odds of any one candidate
    assert pooled(pairs, odds, probabilities, threshold=0.6)[0] == {1: 0}


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("[Mrs. Jones]1 left. [Jones]1 sat. [She]1 smiled.", {1: 0, 2: 1}),
        ("[Mrs. Jones]1 left. [Jones]1 sat. [He]1 smiled.", {1: 0}),
        ("@Al: [I]1 won.\n\n@Bo: [You]1 did. [I]1 lost.", {1: 0}),
        ("@Al: [I]1 won.\n\n@Bo: [You]1 did.\n\n@Al: [I]1 know.", {1: 0, 2: 1}),
    ],
)
def test_a_chain_refuses_another_gender_or_speaker_however_sure_the_judges(text, links):
    document = coreflib.labelled(text)
    pairs = Pairs.of(document, describe(document, document.mentions), [(0, 1), (1, 2)])
    assert pooled(pairs, np.full(2, 99.0), np.ones(2), 0.3)[0] == links


def test_a_version_2_file_still_gives_the_scores_it_gave():
    result = load_model(VERSION_2).predict(example("ferry"))
    total = sum(c.score for decision in result.decisions for c in decision.candidates)
    assert total == pytest.approx(26.11, abs=0.01)


def changed_weight(data):
    content = json.loads(gzip.decompress(data))
    content["learned"]["networks"]["networks"][0][0][0][0] += 1
    return json.dumps(content).encode()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:500] + b"damage" + data[506:], "cut short"),
        (changed_weight, "checksum"),
        (lambda data: gzip.decompress(data).replace(b'"version":2', b'"version":99'), "newer"),
        (lambda data: gzip.decompress(data).replace(b'"rates":', b'"dates":'), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(damage, message, tmp_path):
    (tmp_path / "model.json.gz").write_bytes(damage(VERSION_2.read_bytes()))
    with pytest.raises(CoreflibError, match=message):
        load_model(tmp_path / "model.json.gz")


def test_damaged_shipped_weights_name_the_fix(monkeypatch, tmp_path):
    monkeypatch.setattr(shipped, "WEIGHTS", tmp_path / "gone.json.gz")
    with pytest.raises(CoreflibError, match="Reinstall"):
        shipped._committee.__wrapped__()


@pytest.mark.slow
def test_the_train_command_does_not_claim_to_have_trained_it(cli, tmp_path):
    status, _, errors = cli("train", "default", "--corpus", "classroom", "-o", tmp_path / "m.gz")
    assert status == 0 and "trained already" in errors
