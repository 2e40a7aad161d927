"""What an anaphoricity classifier knows of a phrase: its form, and what came before it.

We could not check Ng & Cardie's (2002) table of features, so these clues are our own.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from coreflib.arrays import Array
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.language.dependencies import Dependencies
from coreflib.language.forms import DEMONSTRATIVES, acronym, initials, surname, without_determiner
from coreflib.language.roles import ROLES
from coreflib.rules.precision.descriptions import SURE_SIGNS, WEAKER_SIGNS
from coreflib.rules.precision.detection import is_bare, is_definite, is_spurious

Clues = dict[str, float]

_NEVER = 1000  # the distance to something that has not occurred


def clues(document: Document, phrases: Sequence[NounPhrase]) -> list[Clues]:
    """For each phrase of a parsed document, the numbers that describe it, by name."""
    syntax = Dependencies(document)
    return [
        _form(phrase, syntax) | _position(index, phrase, document) | matches
        for index, (phrase, matches) in enumerate(
            zip(phrases, _matches(document, phrases), strict=True)
        )
    ]


def clue_rows(document: Document, phrases: Sequence[NounPhrase]) -> Array:
    """The clues as a matrix, with a row for each phrase."""
    return np.array([list(each.values()) for each in clues(document, phrases)], dtype=np.float32)


def _form(phrase: NounPhrase, syntax: Dependencies) -> Clues:
    first = phrase.words[0]
    return {
        "pronoun": phrase.kind == "pronoun",
        "name": phrase.kind == "name",
        "it": phrase.head_lemma == "it",
        "person": phrase.agreement.person,
        "number": phrase.agreement.number.value,
        "gender": phrase.agreement.gender.value,
        "the": first == "the",
        "a": first in ("a", "an"),
        "demonstrative": first in DEMONSTRATIVES,
        "definite": is_definite(phrase, syntax),
        "bare": is_bare(phrase, syntax),
        "possessed": bool(syntax.dependents(phrase.head, "nmod:poss")),
        "coordination": phrase.is_coordination,
        "words_before_head": phrase.head - phrase.mention.start,
        "words_after_head": phrase.mention.end - phrase.head - 1,
        "role": ROLES.index(phrase.role),
        "compound": phrase.relation == "compound",
        "non_referring": bool(phrase.non_referring),
        "spurious": is_spurious(phrase, syntax),
        "confidence": phrase.confidence,
        **{sign.__name__: sign(phrase, syntax) for sign in SURE_SIGNS + WEAKER_SIGNS},
    }


def _position(index: int, phrase: NounPhrase, document: Document) -> Clues:
    sentence = document.sentences[phrase.sentence]
    return {
        "phrases_before": index,
        "words_into_sentence": phrase.mention.start - sentence.start,
        "sentence_length": sentence.end - sentence.start,
    }


def _matches(document: Document, phrases: Sequence[NounPhrase]) -> Iterator[Clues]:
    """How often, and how long ago, there was a phrase that is like this one in each way."""
    seen: dict[Hashable, list[NounPhrase]] = defaultdict(list)
    for phrase in phrases:
        found: Clues = {}
        keys = _keys(phrase, document)
        for way, key in keys.items():
            # A coordination shares its head with its first half, which is no antecedent.
            alike = [p for p in seen[way, key][-10:] if p.head != phrase.head] if key else []
            found[f"{way}_count"] = len(alike)
            found[f"{way}_distance"] = phrase.sentence - alike[-1].sentence if alike else _NEVER
            if way == "same_head":
                found |= _beside_namesakes(phrase, alike)
            seen[way, key].append(phrase)
        content = without_determiner(phrase)
        found["unseen_words"] = sum(("word", word) not in seen for word in content)
        found["head_word_seen"] = ("word", document.words[phrase.head].lower()) in seen
        for word in phrase.words[: phrase.head - phrase.mention.start + 1]:
            seen["word", word] = []
        yield found


def _keys(phrase: NounPhrase, document: Document) -> dict[str, Hashable]:
    agreement = phrase.agreement
    # *I* goes with *my* from the same speaker, and *it* with any singular thing.
    speaker = document.sentences[phrase.sentence].speaker if agreement.person < 3 else ""
    return {
        "same_string": phrase.words,
        "same_words": without_determiner(phrase),
        "same_head": phrase.head_lemma,
        "same_head_and_number": (phrase.head_lemma, agreement.number),
        "same_surname": surname(phrase),
        "same_initials": acronym(phrase) or initials(phrase),
        "same_agreement": (agreement, speaker),
    }


def _beside_namesakes(phrase: NounPhrase, namesakes: Sequence[NounPhrase]) -> Clues:
    """*The ferry* adds no word to *an old ferry*, but *the new ferry* adds one."""
    own = set(without_determiner(phrase))
    return {
        "words_added": min((len(own - set(p.words)) for p in namesakes), default=_NEVER),
        "words_dropped": min(
            (len(set(without_determiner(p)) - own) for p in namesakes), default=_NEVER
        ),
        "namesake_confidence": max((p.confidence for p in namesakes), default=0),
    }
