"""Hungarian, read from KorKor's morphology and dependencies, where a mention is a head or a zero.

A dropped pronoun leaves its person and number on the word that it belongs to: a subject's on the
verb, and a possessor's on the thing possessed. Hungarian pronouns have no gender.
"""

from collections.abc import Iterable
from dataclasses import replace

from coreflib.document import Document, Mention, Token, Zero
from coreflib.language import Agreement, NounPhrase, Number
from coreflib.language.dependencies import Dependencies
from coreflib.language.noun_phrases import Kind
from coreflib.language.roles import Role
from coreflib.language.tagsets import check_language
from coreflib.profiles.profile import Profile

DROPPED = Token("DROP")

_KINDS: dict[str, Kind] = {"NOUN": "nominal", "PROPN": "name", "PRON": "pronoun"}
_NUMBERS = {"Sing": Number.SINGULAR, "Plur": Number.PLURAL}
_ROLES: dict[str, Role] = {
    "SUBJ": "subject",
    "OBJ": "object",
    "DAT": "indirect object",
    "OBL": "oblique",
    "PRED": "predicate",
    "POSS": "possessor",
    "ATT": "modifier",
}


def detect_zeros(document: Document) -> Document:
    """The text with zeros of our own finding, in place of its zeros and chains.

    A finite verb calls for a subject, a definite verb for an object, and a possessed noun for a
    possessor. If the tree has none, it was dropped. We miss the subjects of infinitives, and those
    of unwritten verbs.
    """
    check_language(document, "Hungarian")
    signs = {"SUBJ": "VerbForm=Fin", "OBJ": "Definite=Def", "POSS": "Person[psor]"}
    syntax, zeros = Dependencies(document), []
    for at, token in enumerate(document.tokens):
        if token.universal_tag == "DET":  # an article is definite too
            continue
        sentence = document.sentence_of(at)
        number = at - document.sentences[sentence].start + 1
        called_for = [relation for relation, sign in signs.items() if sign in token.morphology]
        missing = [relation for relation in called_for if not syntax.dependents(at, relation)]
        for order, relation in enumerate(missing, 1):
            zeros.append(Zero(sentence, number, order, DROPPED, f"{number}:{relation}"))
    return replace(document.without_annotation(), zeros=tuple(zeros))


def find_mentions(document: Document) -> list[Mention]:
    """Nouns, pronouns, the last words of names, and the dropped pronouns that the document has."""
    mentions = [
        Mention(at, at + 1)
        for at, token in enumerate(document.tokens)
        if token.universal_tag in _KINDS and token.relation != "NE"
    ]
    for zero in document.zeros:
        if zero.token.word == DROPPED.word:
            at = document.sentences[zero.sentence].start + zero.after
            mentions.append(Mention(at, at, zeros=(zero,)))
    return sorted(mentions)


def describe(document: Document, mentions: Iterable[Mention]) -> list[NounPhrase]:
    """Describe words and zeros, in order. A zero's `head` is the word that it belongs to."""
    syntax = Dependencies(document)
    return [
        _word(document, syntax.head(m), m) if m.end > m.start else _zero(document, m)
        for m in sorted(mentions)
    ]


def _word(document: Document, head: int, mention: Mention) -> NounPhrase:
    token = document.tokens[head]
    kind = _KINDS.get(token.universal_tag, "nominal")
    return NounPhrase(
        mention,
        text=document.text_of(mention),
        words=(token.word.lower(),),
        sentence=document.sentence_of(head),
        head=head,
        head_lemma=token.lemma.lower(),
        kind=kind,
        agreement=_agreement(token),
        relation=token.relation,
        governor=token.governor,
        name=(token.lemma,) if kind == "name" else (),
        role=_ROLES.get(token.relation, "other"),
    )


def _zero(document: Document, mention: Mention) -> NounPhrase:
    zero = mention.zeros[0]
    number, _, relation = zero.dependencies.partition(":")
    number_in_sentence = int(number) if number.isdecimal() and int(number) else max(zero.after, 1)
    host = document.sentences[zero.sentence].start + number_in_sentence - 1
    agreement = _agreement(document.tokens[host], "[psor]" if relation == "POSS" else "")
    if relation == "OBJ":
        agreement = Agreement()  # a verb hides its object's number
    return NounPhrase(
        mention,
        text="∅",
        words=("∅",),
        sentence=zero.sentence,
        head=host,
        head_lemma=f"∅ {relation}",
        kind="pronoun",
        agreement=agreement,
        relation=relation,
        governor=host,
        role=_ROLES.get(relation, "other"),
    )


def _agreement(token: Token, whose: str = "") -> Agreement:
    values = dict(pair.partition("=")[::2] for pair in token.morphology.split("|"))
    number = _NUMBERS.get(values.get(f"Number{whose}", ""), Number.EITHER)
    return Agreement(number, person={"1": 1, "2": 2}.get(values.get(f"Person{whose}", ""), 3))


def _is_zero(document: Document, mention: Mention) -> bool:
    return mention.start == mention.end and mention.zeros[0].token.word == DROPPED.word


HUNGARIAN = Profile("Hungarian", find_mentions, describe, _is_zero)
