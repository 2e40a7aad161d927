"""String-matching features: whether two phrases, or parts of them, are spelled alike."""

from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs
from coreflib.language import NounPhrase
from coreflib.language.forms import acronym, head_index, initials, surname, without_determiner


@feature("string", "Soon et al. 2001")
def str_match(pairs: Pairs) -> Array:
    """The words are the same, apart from articles and demonstratives.

    We also ignore capitals and a final possessive *'s*, which OntoNotes puts inside the mention.
    """
    return pairs.same(without_determiner)


@feature("string", "Soon et al. 2001")
def alias(pairs: Pairs) -> Array:
    """Two people's names end in the same word, or one name is the other's acronym.

    The paper takes the kind of name from an entity recogniser, and compares dates too. We have
    none, so any name not known to be a thing's may be a person's, and dates are left out.
    """
    return pairs.same(surname) | acronym_match.function(pairs)


@feature("string", "Luo et al. 2004")
def acronym_match(pairs: Pairs) -> Array:
    """One name is the other's acronym."""
    return pairs.same(initials, acronym) | pairs.same(acronym, initials)


@feature("string", "Luo et al. 2004")
def exact_match(pairs: Pairs) -> Array:
    """All the words are the same, capitals aside."""
    return pairs.same(lambda phrase: phrase.words)


@feature("string", "Ng & Cardie 2002")
def pro_str(pairs: Pairs) -> Array:
    """Both are the same pronoun."""
    return pairs.same(lambda phrase: phrase.words if phrase.kind == "pronoun" else None)


@feature("string", "Ng & Cardie 2002")
def pn_str(pairs: Pairs) -> Array:
    """Both are proper names, with the same words."""
    return pairs.same(lambda phrase: phrase.words if phrase.kind == "name" else None)


@feature("string", "Ng & Cardie 2002")
def words_str(pairs: Pairs) -> Array:
    """Neither is a pronoun, and all the words are the same."""
    return pairs.same(lambda phrase: phrase.words if phrase.kind != "pronoun" else None)


@feature("string", "Ng & Cardie 2002")
def soon_str_nonpro(pairs: Pairs) -> Array:
    """Neither is a pronoun, and the words are the same apart from articles and demonstratives."""
    return pairs.same(lambda p: without_determiner(p) if p.kind != "pronoun" else None)


@feature("string")
def pronoun_forms(pairs: Pairs) -> Array:
    """Both are forms of one pronoun, as *she*, *her* and *herself* are."""
    return pairs.same(lambda phrase: phrase.agreement if phrase.kind == "pronoun" else None)


@feature("string", "Bengtson & Roth 2008")
def head_match(pairs: Pairs) -> Array:
    """The heads are the same word, perhaps inflected differently."""
    return pairs.same(lambda phrase: phrase.head_lemma)


@feature("string")
def nominal_head_match(pairs: Pairs) -> Array:
    """Both heads are the same common noun, in the same number."""
    words = pairs.document.words
    return pairs.same(lambda p: words[p.head].lower() if p.kind == "nominal" else None)


@feature("string")
def name_match(pairs: Pairs) -> Array:
    """Both hold the same proper name, whatever describes it."""
    return pairs.same(lambda phrase: " ".join(phrase.name).lower())


@feature("string")
def match_up_to_head(pairs: Pairs) -> Array:
    """Neither is a pronoun, and the words are the same once all after the head is dropped."""

    def up_to_head(phrase: NounPhrase) -> tuple[str, ...]:
        return phrase.words[: head_index(phrase) + 1] if phrase.kind != "pronoun" else ()

    return pairs.same(up_to_head)


@feature("string", "Luo et al. 2004")
def left_substring(pairs: Pairs) -> Array:
    """The words of one are how the other begins: *Ada* and *Ada Byron*."""
    return pairs.compare(
        lambda phrase: phrase.words,
        lambda one, other: one[: len(other)] == other[: len(one)],
        where=pairs.same(lambda phrase: phrase.words[0]),
    )


@feature("string", "Luo et al. 2004")
def right_substring(pairs: Pairs) -> Array:
    """The words of one are how the other ends: *Byron* and *Ada Byron*."""
    return pairs.compare(
        lambda phrase: phrase.words,
        lambda one, other: one[-len(other) :] == other[-len(one) :],
        where=pairs.same(lambda phrase: phrase.words[-1]),
    )
