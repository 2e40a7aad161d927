"""Head and partial match, and zeros."""

from dataclasses import replace
from importlib import import_module

import pytest

import coreflib
from coreflib import CoreflibError, Document, Mention
from coreflib.corpora import example
from coreflib.document import Origin, Token, Zero
from coreflib.metrics import matching

TEXT = Document.from_words([list("abcdefgh"), list("ijkl")])
ANCHOR = Mention(11, 12)


def document(*chains):
    zeros = tuple(zero for chain in chains for mention in chain for zero in mention.zeros)
    return replace(TEXT.with_chains(chains), zeros=zeros, origin=Origin(format="conllu"))


def twin(key, *candidates, match="exact"):
    """The candidate that is matched with the key mention, found by the link that it earns."""
    winners = []
    for linked in candidates:
        others = [[other] for other in candidates if other is not linked]
        response = document([linked, ANCHOR], *others)
        if coreflib.score(document([key, ANCHOR]), response, match=match)["muc"].recall:
            winners.append(linked)
    assert len(winners) <= 1
    return winners[0] if winners else None


def span(start, end, head, gaps=()):
    return Mention(start, end, gaps, head=head)


def zero(after, dependencies, sentence=0, word=""):
    node = Zero(sentence, after, 1, Token(word), dependencies)
    at = TEXT.sentences[sentence].start + after
    return Mention(at, at, zeros=(node,), head=node)


@pytest.mark.parametrize(
    ("response", "matches"),
    [
        (span(1, 4, 2), "exact head partial"),
        (span(1, 4, 3), "exact partial"),
        (span(2, 3, 2), "head partial"),
        (span(2, 4, 3), "partial"),
        (span(0, 4, 2), "head"),
        (span(3, 4, 3), ""),
        (span(1, 4, 1, gaps=((2, 3),)), ""),
    ],
)
def test_which_mentions_match(response, matches):
    found = [m for m in matching.MATCHES if twin(span(1, 4, 2), response, match=m)]
    assert found == matches.split()


@pytest.mark.parametrize("largest_matrix", [1000, 0])
def test_among_rivals_the_same_words_win_then_the_larger_then_the_earlier(
    monkeypatch, largest_matrix
):
    monkeypatch.setattr(import_module("coreflib.metrics.ceaf"), "_LARGEST_MATRIX", largest_matrix)
    key = span(1, 5, 2)
    assert twin(key, span(0, 6, 2), key, match="head") == key
    assert twin(key, span(2, 3, 2), span(2, 5, 2), match="partial") == Mention(2, 5)
    assert twin(key, span(2, 4, 2), span(1, 3, 2), match="partial") == Mention(1, 3)


def test_a_singleton_is_dropped_before_it_can_take_a_twin():
    key = document([span(1, 4, 2), ANCHOR])
    response = document([span(1, 4, 2)], [span(2, 3, 2), ANCHOR])
    assert coreflib.score(key, response, match="head")["muc"].f1 == 0
    assert coreflib.score(key, response, match="head", singletons="drop")["muc"].f1 == 1


def test_zeros_match_by_dependency_before_place():
    key, moved = zero(0, "3:nsubj"), zero(3, "3:nsubj")
    other_role, in_place = zero(4, "3:obj"), zero(0, "5:obj", word="it")
    assert twin(key, in_place, other_role, moved) == moved
    assert twin(key, in_place, other_role) == other_role
    assert twin(key, in_place) == in_place
    assert twin(key, zero(1, "5:nsubj"), zero(0, "3:nsubj", sentence=1), zero(2, "")) is None


def test_a_head_is_never_guessed():
    key, response = document([Mention(1, 4), ANCHOR]), document([span(1, 2, 1), ANCHOR])
    with pytest.raises(CoreflibError, match="needs the head of 'b c d'"):
        coreflib.score(key, response, match="head")
    for same_words in (key, document([span(1, 4, 3), ANCHOR])):
        assert coreflib.score(key, same_words, match="head").conll == 1
        assert coreflib.score(same_words, key, match="head").conll == 1


def test_a_resolvers_mentions_get_their_heads_from_the_parse():
    ferry = example("ferry")
    an_old_ferry, it = ferry.chains[1][:2]
    key = ferry.with_chains([[an_old_ferry, it]])
    for words, f1 in [(Mention(5, 6), 1), (Mention(3, 5), 0)]:
        response = ferry.with_chains([[words, it]])
        assert coreflib.score(key, response, match="head")["muc"].f1 == f1


def test_bare_partitions_have_no_heads():
    with pytest.raises(CoreflibError, match="needs documents"):
        coreflib.score([{"a"}], [{"a"}], match="head")
