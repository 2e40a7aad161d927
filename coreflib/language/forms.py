"""The forms of a phrase by which it can be matched with another: surname, acronym, bare words."""

from coreflib.language.agreement import Gender
from coreflib.language.noun_phrases import NounPhrase

DEMONSTRATIVES = frozenset(["this", "that", "these", "those"])
DEFINITE_DETERMINERS = DEMONSTRATIVES | {"the"}
POSSESSIVE_ENDINGS = frozenset(["'s", "’s", "'", "’"])
_CLASSES = {Gender.MASCULINE: "he", Gender.FEMININE: "she", Gender.NEUTER: "it"}

_COMPANY_SUFFIXES = frozenset(["co", "corp", "inc", "ltd", "plc", "llc"])


def surname(phrase: NounPhrase) -> str:
    """The last word of a name that may be a person's, or else the empty string."""
    may_be_person = phrase.name and phrase.agreement.gender & Gender.PERSONAL
    return phrase.name[-1].lower() if may_be_person else ""


def initials(phrase: NounPhrase) -> str:
    """The acronym that a name of several words would have: EU for *the European Union*."""
    words = [word for word in phrase.text.split(",")[0].split("(")[0].split() if word[0].isupper()]
    words = [word for word in words if word.lower().rstrip(".") not in {"the", *_COMPANY_SUFFIXES}]
    return "".join(word[0] for word in words) if phrase.name and len(words) > 1 else ""


def acronym(phrase: NounPhrase) -> str:
    """A name in capitals without its full stops, or else the empty string."""
    is_acronym = len(phrase.name) == 1 and phrase.name[0].isupper()
    return phrase.name[0].replace(".", "") if is_acronym else ""


def pronoun_class(pronoun: NounPhrase) -> str:
    """Which of *he*, *she*, *it* and *they* a third-person pronoun is a form of."""
    return _CLASSES.get(pronoun.agreement.gender, "they")


def head_index(phrase: NounPhrase) -> int:
    """Where the head is among the phrase's `words`."""
    return phrase.mention.positions.index(phrase.head)


def without_possessive(phrase: NounPhrase) -> tuple[str, ...]:
    """The words of a phrase without a final possessive *'s*."""
    return phrase.words[:-1] if phrase.words[-1] in POSSESSIVE_ENDINGS else phrase.words


def without_determiner(phrase: NounPhrase) -> tuple[str, ...]:
    """The words of a phrase without articles, demonstratives and a final possessive *'s*."""
    dropped = {"a", "an", *DEFINITE_DETERMINERS}
    return tuple(word for word in without_possessive(phrase) if word not in dropped)
