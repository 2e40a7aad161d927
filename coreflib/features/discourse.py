"""Discourse features: how far apart two phrases are, and how prominent each is."""

import numpy as np

from coreflib.arrays import numbered
from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Fact, Pairs
from coreflib.language.forms import without_determiner
from coreflib.language.preferences import is_main_subject

_STEPS = (1, 2, 3, 4, 5, 8, 16, 32, 64, 128)


def quantised(counts: Array) -> Array:
    """0 to 4 as they are, then 5 for up to 7, and one more for each doubling up to 128.

    Luo et al. quantise their counts too, but these steps are ours.
    """
    return np.digitize(counts, _STEPS)


@feature("discourse", "Soon et al. 2001")
def dist(pairs: Pairs) -> Array:
    """How many sentences apart they are; 0 within one sentence."""
    return pairs.anaphor(lambda p: p.sentence) - pairs.antecedent(lambda p: p.sentence)


@feature("discourse", "Bengtson & Roth 2008")
def same_sentence(pairs: Pairs) -> Array:
    """Both are in one sentence."""
    return dist.function(pairs) == 0


@feature("discourse", "Luo et al. 2004")
def sent_dist(pairs: Pairs) -> Array:
    """How many sentences apart they are, quantised."""
    return quantised(dist.function(pairs))


@feature("discourse", "Luo et al. 2004")
def token_dist(pairs: Pairs) -> Array:
    """How many tokens lie between them, quantised."""
    starts = pairs.anaphor(lambda phrase: phrase.mention.start)
    return quantised(starts - pairs.antecedent(lambda phrase: phrase.mention.end))


@feature("discourse", "Luo et al. 2004")
def gap_dist(pairs: Pairs) -> Array:
    """How many mentions lie between them, quantised."""
    return quantised(pairs.anaphors - pairs.antecedents - 1)


@feature("discourse", "Ng & Cardie 2002")
def paranum(pairs: Pairs) -> Array:
    """How many paragraphs apart they are."""
    paragraphs = np.array([pairs.document.sentences[p.sentence].paragraph for p in pairs.phrases])
    return paragraphs[pairs.anaphors] - paragraphs[pairs.antecedents]


@feature("discourse", "Bengtson & Roth 2008")
def compatible_between(pairs: Pairs) -> Array:
    """How many mentions between them agree with the anaphor in number and gender, quantised."""
    codes, agreements = numbered(phrase.agreement for phrase in pairs.phrases)
    agree = np.array([[{*a.clashes(b)} <= {"person"} for b in agreements] for a in agreements])
    so_far = agree[:, codes].cumsum(axis=1)
    wanted = codes[pairs.anaphors]
    return quantised(so_far[wanted, pairs.anaphors - 1] - so_far[wanted, pairs.antecedents])


@feature("discourse")
def same_head_between(pairs: Pairs) -> Array:
    """How many mentions between them have the anaphor's head."""
    codes, _ = numbered(phrase.head_lemma for phrase in pairs.phrases)
    offsets = codes * len(codes)  # so that sorting orders the mentions by head, then by place
    places, wanted = np.sort(offsets + np.arange(len(codes))), offsets[pairs.anaphors]
    up_to_antecedent = places.searchsorted(wanted + pairs.antecedents, side="right")
    return places.searchsorted(wanted + pairs.anaphors) - up_to_antecedent


@feature("discourse")
def i_place_in_sentence(pairs: Pairs) -> Array:
    """How many mentions precede the antecedent in its sentence, quantised; 0 for the first."""
    return quantised(_place_in_sentence(pairs))[pairs.antecedents]


@feature("discourse")
def j_place_in_sentence(pairs: Pairs) -> Array:
    """How many mentions precede the anaphor in its sentence, quantised; 0 for the first."""
    return quantised(_place_in_sentence(pairs))[pairs.anaphors]


@feature("discourse")
def i_main_subject(pairs: Pairs) -> Array:
    """The antecedent is the subject of its sentence's main clause."""
    return pairs.antecedent(lambda phrase: is_main_subject(phrase, pairs.document))


@feature("discourse")
def i_head_count(pairs: Pairs) -> Array:
    """How many mentions in the document have the antecedent's head, quantised."""
    return quantised(_counts(pairs, lambda phrase: phrase.head_lemma))[pairs.antecedents]


@feature("discourse")
def j_head_count(pairs: Pairs) -> Array:
    """How many mentions in the document have the anaphor's head, quantised."""
    return quantised(_counts(pairs, lambda phrase: phrase.head_lemma))[pairs.anaphors]


@feature("discourse", "Luo et al. 2004")
def count_pair(pairs: Pairs) -> Array:
    """A code for how often each one's string occurs: once, twice, up to 4, up to 8, or more."""
    levels = np.digitize(_counts(pairs, without_determiner), (2, 3, 5, 9))
    return 5 * levels[pairs.antecedents] + levels[pairs.anaphors]


def _counts(pairs: Pairs, fact: Fact) -> Array:
    codes, _ = numbered(map(fact, pairs.phrases))
    return np.bincount(codes)[codes]


def _place_in_sentence(pairs: Pairs) -> Array:
    sentences = np.array([phrase.sentence for phrase in pairs.phrases])
    return np.arange(len(sentences)) - sentences.searchsorted(sentences)
