"""Grammatical features of what sort of phrase each is. Again i is the antecedent, j the anaphor."""

import numpy as np

from coreflib.features.categories import determiner
from coreflib.features.declaration import feature
from coreflib.features.discourse import quantised
from coreflib.features.pairs import Array, Fact, Pairs
from coreflib.features.speakers import speakers_in
from coreflib.language import NounPhrase
from coreflib.language.lexicon import words


def _how_many(pairs: Pairs, test: Fact) -> Array:
    """Whether both pass a test (1), one does (0.5), or neither (0)."""
    passes = np.array([test(phrase) for phrase in pairs.phrases], dtype=float)
    return (passes[pairs.antecedents] + passes[pairs.anaphors]) / 2


def _is_embedded(phrase: NounPhrase) -> bool:
    return phrase.relation in ("compound", "nmod:poss", "nmod:desc")


def _quoted(pairs: Pairs) -> Array:
    speakers = pairs.shared(speakers_in)
    return np.array([speakers.voice(phrase).is_quoted for phrase in pairs.phrases], dtype=float)


@feature("grammatical", "Ng & Cardie 2002")
def both_pronouns(pairs: Pairs) -> Array:
    """Both are pronouns (1), one is (0.5), or neither (0)."""
    return _how_many(pairs, lambda phrase: phrase.kind == "pronoun")


@feature("grammatical", "Ng & Cardie 2002")
def both_names(pairs: Pairs) -> Array:
    """Both are proper names (1), one is (0.5), or neither (0)."""
    return _how_many(pairs, lambda phrase: phrase.kind == "name")


@feature("grammatical", "Ng & Cardie 2002")
def both_definites(pairs: Pairs) -> Array:
    """Both begin with *the* (1), one does (0.5), or neither (0)."""
    return _how_many(pairs, lambda phrase: phrase.words[0] == "the")


@feature("grammatical", "Ng & Cardie 2002")
def i_definite(pairs: Pairs) -> Array:
    """The antecedent begins with *the*."""
    return pairs.antecedent(lambda phrase: phrase.words[0] == "the")


@feature("grammatical", "Ng & Cardie 2002")
def j_indefinite(pairs: Pairs) -> Array:
    """The anaphor begins with *a*, *an*, *some* or *another*, and is not in apposition."""
    return pairs.anaphor(lambda p: determiner(pairs, p) == "indefinite" and p.relation != "appos")


@feature("grammatical", "Ng & Cardie 2002")
def pronoun_before_noun(pairs: Pairs) -> Array:
    """The antecedent is a pronoun and the anaphor is not (the paper's PRONOUN)."""
    is_pronoun = np.array([phrase.kind == "pronoun" for phrase in pairs.phrases], dtype=bool)
    return is_pronoun[pairs.antecedents] & ~is_pronoun[pairs.anaphors]


@feature("grammatical", "Ng & Cardie 2002")
def both_subjects(pairs: Pairs) -> Array:
    """Both are subjects (1), one is (0.5), or neither (0)."""
    return _how_many(pairs, lambda phrase: phrase.role == "subject")


@feature("grammatical", "Ng & Cardie 2002")
def i_subject(pairs: Pairs) -> Array:
    """The antecedent is a subject."""
    return pairs.antecedent(lambda phrase: phrase.role == "subject")


@feature("grammatical", "Ng & Cardie 2002")
def j_subject(pairs: Pairs) -> Array:
    """The anaphor is a subject."""
    return pairs.anaphor(lambda phrase: phrase.role == "subject")


@feature("grammatical")
def same_role(pairs: Pairs) -> Array:
    """Both play the same grammatical role."""
    return pairs.same(lambda phrase: phrase.role if phrase.role != "other" else None)


@feature("grammatical", "Ng & Cardie 2002")
def both_embedded(pairs: Pairs) -> Array:
    """Both stand before a noun that they modify (1), one does (0.5), or neither (0)."""
    return _how_many(pairs, _is_embedded)


@feature("grammatical", "Ng & Cardie 2002")
def i_embedded(pairs: Pairs) -> Array:
    """The antecedent stands before a noun that it modifies, as in *the Oslo ferry*."""
    return pairs.antecedent(_is_embedded)


@feature("grammatical", "Ng & Cardie 2002")
def j_embedded(pairs: Pairs) -> Array:
    """The anaphor stands before a noun that it modifies, as in *the Oslo ferry*."""
    return pairs.anaphor(_is_embedded)


@feature("grammatical", "Ng & Cardie 2002")
def both_in_quotes(pairs: Pairs) -> Array:
    """Both are within quotation marks (1), one is (0.5), or neither (0)."""
    quoted = pairs.shared(_quoted)
    return (quoted[pairs.antecedents] + quoted[pairs.anaphors]) / 2


@feature("grammatical", "Ng & Cardie 2002")
def i_in_quote(pairs: Pairs) -> Array:
    """The antecedent is within quotation marks."""
    return pairs.shared(_quoted)[pairs.antecedents]


@feature("grammatical", "Ng & Cardie 2002")
def j_in_quote(pairs: Pairs) -> Array:
    """The anaphor is within quotation marks."""
    return pairs.shared(_quoted)[pairs.anaphors]


@feature("grammatical", "Ng & Cardie 2002")
def title(pairs: Pairs) -> Array:
    """One is a title: a singular noun for a person, with no determiner, such as *president*.

    The paper does not say how it knows a title.
    """

    def is_title(phrase: NounPhrase) -> bool:
        is_singular = pairs.document.tokens[phrase.head].tag in ("NN", "NNP")
        is_person = phrase.head_lemma in words("person-nouns", "male-nouns", "female-nouns")
        is_bare = is_person and determiner(pairs, phrase) == "none"
        return is_singular and is_bare and len(phrase.name) <= 1

    return _how_many(pairs, is_title) > 0


@feature("grammatical")
def i_non_referring(pairs: Pairs) -> Array:
    """The antecedent seems to refer to nothing: a pleonastic *it*, a predicate or an idiom."""
    return pairs.antecedent(lambda phrase: bool(phrase.non_referring))


@feature("grammatical")
def j_non_referring(pairs: Pairs) -> Array:
    """The anaphor seems to refer to nothing: a pleonastic *it*, a predicate or an idiom."""
    return pairs.anaphor(lambda phrase: bool(phrase.non_referring))


@feature("grammatical")
def i_length(pairs: Pairs) -> Array:
    """How many words the antecedent has, quantised."""
    return quantised(pairs.antecedent(lambda phrase: len(phrase.words)))


@feature("grammatical")
def j_length(pairs: Pairs) -> Array:
    """How many words the anaphor has, quantised."""
    return quantised(pairs.anaphor(lambda phrase: len(phrase.words)))
