"""How the sieve compares mentions: keys that must be equal, and tests that may object.

A test returns the name of the constraint that a pair breaks, or else the empty string.
"""

from functools import cache

from coreflib.language import NounPhrase
from coreflib.language.constraints import i_within_i
from coreflib.language.forms import (
    DEFINITE_DETERMINERS,
    DEMONSTRATIVES,
    POSSESSIVE_ENDINGS,
    acronym,
    head_index,
    initials,
    without_possessive,
)
from coreflib.language.lexicon import words
from coreflib.rules.precision.clusters import Clusters

_TITLES = frozenset(["mr.", "mrs.", "ms.", "miss", "dr.", "inc.", "ltd.", "corp."])
_STOP_WORDS = DEFINITE_DETERMINERS | POSSESSIVE_ENDINGS | _TITLES
_COMPASS = ("north", "south", "east", "west")
_PLACE_WORDS = frozenset([*_COMPASS, *(f"{point}ern" for point in _COMPASS), "upper", "lower"])


def string(phrase: NounPhrase) -> tuple[str, ...]:
    """A phrase's words without a final *'s*. Pronouns, *this* and *all* say too little to count."""
    is_pro_form = len(phrase.words) == 1 and phrase.head_lemma in {*DEMONSTRATIVES, "all", "one"}
    return () if phrase.kind == "pronoun" or is_pro_form else without_possessive(phrase)


def head_word(phrase: NounPhrase) -> str:
    """The head as Stanford finds it, which in a name is the last word. A coordination has none."""
    if not string(phrase) or phrase.is_coordination:
        return ""
    return phrase.name[-1].lower() if phrase.kind == "name" else phrase.words[head_index(phrase)]


def up_to_head(phrase: NounPhrase) -> tuple[str, ...]:
    """A phrase's words without whatever follows its head."""
    if not head_word(phrase):
        return ()
    return phrase.words[: phrase.words.index(head_word(phrase), head_index(phrase)) + 1]


def letters(phrase: NounPhrase) -> str:
    """What *the Harbour Board* and *HB* have in common."""
    return acronym(phrase) or initials(phrase)


def homeland(phrase: NounPhrase) -> str:
    """What *Norway* and *the Norwegians* have in common."""
    return _homelands().get(" ".join(string(phrase)).removeprefix("the "), "")


def nesting(mention: NounPhrase, candidate: NounPhrase, clusters: Clusters) -> str:
    """Neither may be inside the other."""
    return "i-within-i" if i_within_i(mention, candidate) else ""


def word_inclusion(mention: NounPhrase, candidate: NounPhrase, clusters: Clusters) -> str:
    """The mention's cluster may bring no word that the candidate's cluster lacks."""
    known = clusters.of(candidate).words
    is_included = all(word in known or word in _STOP_WORDS for word in clusters.of(mention).words)
    return "" if is_included else "word inclusion"


def compatible_modifiers(mention: NounPhrase, candidate: NounPhrase, clusters: Clusters) -> str:
    """The mention may bring no noun, adjective or number that the candidate itself lacks."""
    modifiers = _tagged(mention, clusters, "NN", "JJ", "CD")
    return "" if modifiers <= set(candidate.words) else "new modifier"


def same_type(mention: NounPhrase, candidate: NounPhrase, clusters: Clusters) -> str:
    """Both must be names of one type. With no entity labels, their attributes stand in."""
    return clusters.of(mention).clash(clusters.of(candidate)) if candidate.name else "not a name"


def same_place(mention: NounPhrase, candidate: NounPhrase, clusters: Clusters) -> str:
    """They may not differ in a word like *southern*, or each have a name that the other lacks."""
    if _PLACE_WORDS & (set(mention.words) ^ set(candidate.words)):
        return "another place"
    one, other = (_tagged(phrase, clusters, "NNP") - _TITLES for phrase in (mention, candidate))
    return "another name" if one - other and other - one else ""


def same_numbers(mention: NounPhrase, candidate: NounPhrase, clusters: Clusters) -> str:
    """The mention may bring no number that the candidate lacks."""
    return "" if _tagged(mention, clusters, "CD") <= set(candidate.words) else "new number"


def _tagged(phrase: NounPhrase, clusters: Clusters, *tags: str) -> set[str]:
    tokens = (clusters.syntax.tokens[at] for at in phrase.mention.positions)
    return {token.word.lower() for token in tokens if token.tag.startswith(tags)}


@cache
def _homelands() -> dict[str, str]:
    pairs = (entry.split(":") for entry in words("demonyms"))
    return {form: place for place, native in pairs for form in (place, f"{native}s")}
