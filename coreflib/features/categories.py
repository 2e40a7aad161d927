"""Features whose values are kinds of thing. Their codes have no order, and never change."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs
from coreflib.language import Gender, NounPhrase, Number, role_rank
from coreflib.language.agreement import PRONOUNS
from coreflib.language.forms import DEMONSTRATIVES

FORMS = ("proper", "definite", "indefinite", "pronoun")
DETERMINERS = ("none", "definite", "indefinite", "demonstrative", "possessive", "quantifier")

_DETERMINERS = {
    "the": "definite",
    **dict.fromkeys(["a", "an", "some", "another"], "indefinite"),
    **dict.fromkeys(DEMONSTRATIVES, "demonstrative"),
    **dict.fromkeys(["all", "any", "both", "each", "every", "few", "many"], "quantifier"),
    **dict.fromkeys(["most", "much", "no", "several", "either", "neither"], "quantifier"),
}
_PRONOUNS = tuple(PRONOUNS[word] for word in ("i", "we", "you", "he", "she", "it", "they"))


def determiner(pairs: Pairs, phrase: NounPhrase) -> str:
    """Which of `DETERMINERS` the phrase has."""
    before = pairs.document.tokens[phrase.mention.start : phrase.head]
    if any(token.relation == "nmod:poss" and token.governor == phrase.head for token in before):
        return "possessive"
    return phrase.determiner or _DETERMINERS.get(phrase.words[0], "none")


def form(pairs: Pairs, phrase: NounPhrase) -> str:
    """Which of `FORMS` the phrase has. *This dog* and *her dog* are definite, and *dogs* is not."""
    if phrase.kind != "nominal":
        return "proper" if phrase.kind == "name" else "pronoun"
    is_definite = determiner(pairs, phrase) in ("definite", "demonstrative", "possessive")
    return "definite" if is_definite else "indefinite"


def pair_code(
    pairs: Pairs, fact: Callable[[NounPhrase], Hashable], values: Sequence[Hashable]
) -> Array:
    """One code for each pair of `values`. Any other value counts as the last."""
    index = {value: code for code, value in enumerate(values)}
    codes = np.array([index.get(fact(phrase), len(values) - 1) for phrase in pairs.phrases])
    return len(values) * codes[pairs.antecedents] + codes[pairs.anaphors]


def _pronoun(phrase: NounPhrase) -> int:
    return _PRONOUNS.index(phrase.agreement) + 1 if phrase.kind == "pronoun" else 0


@feature("grammatical")
def i_form(pairs: Pairs) -> Array:
    """The antecedent is a name (0), definite (1), indefinite (2) or a pronoun (3)."""
    return pairs.antecedent(lambda phrase: FORMS.index(form(pairs, phrase)))


@feature("grammatical")
def j_form(pairs: Pairs) -> Array:
    """The anaphor is a name (0), definite (1), indefinite (2) or a pronoun (3)."""
    return pairs.anaphor(lambda phrase: FORMS.index(form(pairs, phrase)))


@feature("grammatical")
def i_determiner(pairs: Pairs) -> Array:
    """A code for the antecedent's determiner: none, *the*, *a*, *this*, *her* or *every*."""
    return pairs.antecedent(lambda phrase: DETERMINERS.index(determiner(pairs, phrase)))


@feature("grammatical")
def j_determiner(pairs: Pairs) -> Array:
    """A code for the anaphor's determiner: none, *the*, *a*, *this*, *her* or *every*."""
    return pairs.anaphor(lambda phrase: DETERMINERS.index(determiner(pairs, phrase)))


@feature("grammatical")
def i_which_pronoun(pairs: Pairs) -> Array:
    """The antecedent is no pronoun (0), or a form of I, we, you, he, she, it or they (1 to 7)."""
    return pairs.antecedent(_pronoun)


@feature("grammatical")
def j_which_pronoun(pairs: Pairs) -> Array:
    """The anaphor is no pronoun (0), or a form of I, we, you, he, she, it or they (1 to 7)."""
    return pairs.anaphor(_pronoun)


@feature("grammatical")
def i_role(pairs: Pairs) -> Array:
    """The antecedent's grammatical role, from subject (0) to the least prominent (8)."""
    return pairs.antecedent(role_rank)


@feature("grammatical")
def j_role(pairs: Pairs) -> Array:
    """The anaphor's grammatical role, from subject (0) to the least prominent (8)."""
    return pairs.anaphor(role_rank)


@feature("grammatical", "Bengtson & Roth 2008")
def kind_pair(pairs: Pairs) -> Array:
    """A code for the two kinds of phrase, each a name, a nominal or a pronoun."""
    return pair_code(pairs, lambda phrase: phrase.kind, ("name", "nominal", "pronoun"))


@feature("grammatical", "Luo et al. 2004")
def pos_pair(pairs: Pairs) -> Array:
    """A code for the two heads' tags, each NN, NNS, NNP, NNPS, PRP, PRP$ or another."""
    tags = ("NN", "NNS", "NNP", "NNPS", "PRP", "PRP$", "other")
    return pair_code(pairs, lambda phrase: pairs.document.tokens[phrase.head].tag, tags)


@feature("grammatical", "Luo et al. 2004")
def gender_pair(pairs: Pairs) -> Array:
    """A code for the two genders, each feminine, masculine, neuter or unknown."""
    genders = (Gender.FEMININE, Gender.MASCULINE, Gender.NEUTER, Gender.UNKNOWN)
    return pair_code(pairs, lambda phrase: phrase.agreement.gender, genders)


@feature("grammatical", "Luo et al. 2004")
def number_pair(pairs: Pairs) -> Array:
    """A code for the two numbers, each singular, plural or unknown."""
    numbers = (Number.SINGULAR, Number.PLURAL, Number.EITHER)
    return pair_code(pairs, lambda phrase: phrase.agreement.number, numbers)


@feature("grammatical", "Luo et al. 2004")
def possessive(pairs: Pairs) -> Array:
    """Which is a possessive pronoun: neither (0), the anaphor (1), the antecedent (2) or both."""
    tokens = pairs.document.tokens
    return pair_code(pairs, lambda phrase: tokens[phrase.head].tag == "PRP$", (False, True))


@feature("grammatical", "Luo et al. 2004")
def reflexive(pairs: Pairs) -> Array:
    """Which is a reflexive pronoun: neither (0), the anaphor (1), the antecedent (2) or both."""
    return pair_code(pairs, lambda phrase: phrase.is_reflexive, (False, True))
