import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.errors import MissingResource
from coreflib.formats.text import tokenize
from coreflib.models.neural import Encoder
from coreflib.models.neural import encoder as encoding
from coreflib.models.neural.encoder import windows
from tests.neural.conftest import write_encoder


def run_directly(encoder, numbers):
    import torch

    return encoder.network(
        torch.tensor([numbers]), output_hidden_states=True, output_attentions=True
    )


def test_a_word_is_the_mean_of_its_pieces_and_attention_is_summed_over_them(tiny):
    encoder = Encoder(tiny)
    found = encoder.encode("Al ran.")
    output = run_directly(encoder, encoder.tokenizer("Al ran.")["input_ids"])
    pieces = [slice(1, 3), slice(3, 6), slice(6, 7)]  # after [CLS]
    for word, own in enumerate(pieces):
        expected = output.hidden_states[-1][0, own].mean(dim=0)
        assert found.vectors[word, -1] == pytest.approx(expected, abs=5e-3)
        for target, theirs in enumerate(pieces):
            weights = np.concatenate(
                [a[0, :, own.start, theirs].sum(-1) for a in output.attentions]
            )
            kept = weights * (weights >= 0.03)
            assert found.attention(word)[target] == pytest.approx(kept, abs=0.005)
    assert found.weights.nnz > 10


@given(st.integers(0, 3000), st.integers(10, 510))
def test_windows_fit_and_each_piece_belongs_to_one_in_which_it_has_context(length, size):
    found = windows(length, size)
    assert [at for _, own in found for at in own] == list(range(length))
    for window, own in found:
        assert 0 < len(window) <= size
        assert own.start == 0 or own.start - window.start >= size // 10
        assert own.stop == length or window.stop - own.stop >= size // 10
    assert length > size or len(found) <= 1


def test_a_long_document_is_read_off_its_windows(tiny):
    encoder, document = Encoder(tiny), tokenize(" ".join("abcdefg" * 50))
    numbers = encoder.tokenizer(document.text, add_special_tokens=False)["input_ids"]
    found = encoder.encode(document)
    assert len(windows(350, 126)) == 4
    for window, own in windows(350, 126):
        states = run_directly(encoder, [1, *numbers[window.start : window.stop], 2]).hidden_states
        expected = states[-1][0, 1 + own.start - window.start :][: len(own)].numpy()
        assert found.vectors[own, -1] == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize(
    "text", ["", " ", "\u200b", "a \u200b b", "[SEP] 😀 [CLS]", "x" * 900 + " y"]
)
def test_every_word_of_an_awkward_text_gets_a_finite_vector(tiny, text):
    document = tokenize(text)
    vectors = Encoder(tiny).encode(document).vectors
    assert len(vectors) == len(document.tokens) and np.isfinite(vectors).all()


def test_an_encoding_is_computed_once_and_a_damaged_one_again(tiny, cache, monkeypatch):
    encoder, ferry = Encoder(tiny), example("ferry")
    first, compute, calls = encoder.encode(ferry), encoder._compute, []
    monkeypatch.setattr(encoder, "_compute", lambda text: calls.append(text) or compute(text))
    again = encoder.encode(ferry.without_annotation())
    assert not calls and (again.vectors == first.vectors).all()
    assert (again.weights != first.weights).nnz == 0
    [file] = cache.glob("encodings/*")
    file.write_bytes(file.read_bytes()[:500])
    assert (encoder.encode(ferry).vectors == first.vectors).all() and len(calls) == 1


def test_the_cache_tells_encoders_apart_and_stays_within_its_bound(
    tiny, cache, tmp_path, monkeypatch
):
    other, ferry = Encoder(write_encoder(tmp_path / "other", seed=1)), example("ferry")
    assert (Encoder(tiny).encode(ferry).vectors != other.encode(ferry).vectors).any()
    size = max(file.stat().st_size for file in cache.glob("encodings/*"))
    monkeypatch.setattr(encoding, "CACHE_BYTES", size)
    other.encode(tokenize("A short one."))
    assert 0 < sum(file.stat().st_size for file in cache.glob("encodings/*")) <= size


def test_a_cache_that_cannot_be_written_is_no_obstacle(tiny, cache):
    cache.write_text("a file, where a folder should be")
    assert Encoder(tiny).encode(example("ferry")).vectors.any()


def test_a_missing_model_is_named_with_the_command_that_fetches_it(cli, tmp_path):
    with pytest.raises(MissingResource, match="coreflib data --model nobody/nothing"):
        Encoder("nobody/nothing")
    with pytest.raises(MissingResource, match="save_pretrained"):
        Encoder(tmp_path)
    with pytest.raises(MissingResource, match="no such folder"):
        Encoder(tmp_path / "moved")
    status, _, errors = cli("data", "--model", "nobody/nothing")
    assert status == 2 and "nobody/nothing" in errors


def test_a_folder_without_a_tokenizer_is_refused(tiny, tmp_path):
    shutil.copytree(tiny, tmp_path / "bare", ignore=shutil.ignore_patterns("*token*", "vocab*"))
    with pytest.raises(MissingResource, match="and its tokenizer"):
        Encoder(tmp_path / "bare")


def test_the_checksum_notices_a_change_in_any_weight(tiny, tmp_path, monkeypatch):
    shutil.copytree(tiny, tmp_path / "copy")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert Encoder("~/copy").checksum == Encoder(tiny).checksum
    tuned = Encoder(tmp_path / "copy")
    tuned.network.get_input_embeddings().weight[-1, -1] += 0.01
    assert tuned.checksum != Encoder(tiny).checksum


@pytest.mark.needs("google/flan-t5-small")
def test_a_model_of_another_kind_is_refused():
    with pytest.raises(CoreflibError, match="no encoder like BERT"):
        Encoder("google/flan-t5-small")


@pytest.mark.needs("sentence-transformers/all-MiniLM-L6-v2")
def test_the_default_encoder_knows_that_a_ferry_is_a_boat():
    document = coreflib.parse("The ferry left. The boat sank. The aunt wept.")
    ferry, boat, aunt = Encoder().encode(document).vectors[[1, 5, 9], 0].astype(float)
    assert np.linalg.norm(ferry - boat) < np.linalg.norm(aunt - boat)
