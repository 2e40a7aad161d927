"""Language profiles: all that a resolver with language-neutral features must know of a language.

Every resolver has the English one by default.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from coreflib.document import Document, Mention, Token, Zero, properly_nested
from coreflib.language import Agreement, Gender, NounPhrase, Number, describe
from coreflib.language.agreement import PRONOUNS
from coreflib.language.constituents import is_nominal, marks
from coreflib.language.dependencies import Dependencies, Role, role
from coreflib.language.noun_phrases import Kind
from coreflib.language.parsing import check_language
from coreflib.mentions import parser_mentions

__all__ = ["DUTCH", "ENGLISH", "HUNGARIAN", "Profile", "detect_zeros"]


@dataclass(frozen=True, repr=False)
class Profile:
    """A language, as three functions of a document that has dependencies and no chains."""

    name: str
    find_mentions: Callable[[Document], Iterable[Mention]]
    describe: Callable[[Document, Iterable[Mention]], list[NounPhrase]]  # in text order
    is_scored_pronoun: Callable[[Document, Mention], bool]  # for pronoun accuracy

    def __deepcopy__(self, memo: Any) -> "Profile":
        return self  # immutable, so a cloned model can share it

    def __repr__(self) -> str:
        return f"<profile {self.name}>"


def _is_english_pronoun(document: Document, mention: Mention) -> bool:
    is_one_word = mention.end - mention.start == 1
    agreement = PRONOUNS.get(document.words[mention.start].lower()) if is_one_word else None
    return agreement is not None and agreement.person == 3


ENGLISH = Profile("English", parser_mentions, describe, _is_english_pronoun)

# Dutch, read from OpenBoek's tags and trees. The corpus has no lemmas, so words stand in.

_INSIDE = ("amod", "nmod", "flat")
# A de-word (zijd) can be hij or zij, even if it is a thing. A het-word (onz) is het.
_TAGGED_GENDERS = {
    "masc": Gender.MASCULINE,
    "fem": Gender.FEMININE,
    "zijd": Gender.PERSONAL,
    "onz": Gender.NEUTER,
}
# But a person's sex wins: het meisje, "the girl", is zij. The tags leave out a possessor's, too.
_MALE = "zijn zijne z'n heer mijnheer meneer man jongen vader broer broeder zoon oom ventje"
_FEMALE = "haar hare heur mevrouw juffrouw vrouw dame meisje moeder zus zuster dochter tante"
_GENDERS = dict.fromkeys(_MALE.split(), Gender.MASCULINE)
_GENDERS |= dict.fromkeys(_FEMALE.split(), Gender.FEMININE)
_DETERMINERS = {"bep": "definite", "onbep": "indefinite", "aanw": "demonstrative"}


def _dutch_mentions(document: Document) -> list[Mention]:
    """A phrase around each noun, name and pronoun, and another around each coordination.

    As in OpenBoek, a relative clause is no part of a mention, and a relative pronoun is one.
    """
    syntax = Dependencies(document)
    spans = set()
    for head, token in enumerate(document.tokens):
        if (is_nominal(token) or "bez" in marks(token)) and token.relation not in ("flat", "amod"):
            for parts in ([head], [head, *_conjuncts(syntax, head)]):
                words = [at for part in parts for at in _words_of(syntax, part)]
                spans.add(Mention(min(words), max(words) + 1))
    return properly_nested(spans)


def _words_of(syntax: Dependencies, head: int) -> Iterator[int]:
    yield head
    for modifier in syntax.dependents(head, *_INSIDE):
        for part in (modifier, *syntax.dependents(modifier, "conj")):
            yield from _words_of(syntax, part)


def _conjuncts(syntax: Dependencies, head: int) -> list[int]:
    return [at for at in syntax.dependents(head, "conj") if is_nominal(syntax.tokens[at])]


def _describe_dutch(document: Document, mentions: Iterable[Mention]) -> list[NounPhrase]:
    """Describe the mentions that have words, in order."""
    syntax = Dependencies(document)
    return [_dutch_phrase(document, syntax, m) for m in sorted(mentions) if m.end > m.start]


def _dutch_phrase(document: Document, syntax: Dependencies, mention: Mention) -> NounPhrase:
    head, tokens = syntax.head(mention), document.tokens
    token = tokens[head]
    core = [at for at in _with_flat(syntax, head) if at < mention.end]  # de [heer Jan Smit]
    name = tuple(tokens[at].word for at in core if marks(tokens[at]) & {"eigen", "deeleigen"})
    kind: Kind = "pronoun" if "VNW" in marks(token) else "name" if name else "nominal"
    agreement = _dutch_agreement(token)
    if is_coordination := any(at < mention.end for at in _conjuncts(syntax, head)):
        kind, agreement, name = "nominal", Agreement(Number.PLURAL), ()
    first = marks(tokens[mention.start])
    return NounPhrase(
        mention,
        text=document.text_of(mention),
        words=tuple(tokens[at].word.lower() for at in mention.positions),
        sentence=document.sentence_of(head),
        head=head,
        head_lemma=(name[-1] if name else token.word).lower(),
        kind=kind,
        agreement=agreement,
        relation=token.relation,
        governor=token.governor,
        name=name,
        is_coordination=is_coordination,
        role=role(syntax, head),
        determiner=next((_DETERMINERS[mark] for mark in _DETERMINERS if mark in first), "none"),
    )


def _with_flat(syntax: Dependencies, head: int) -> list[int]:
    return [
        head,
        *(at for part in syntax.dependents(head, "flat") for at in _with_flat(syntax, part)),
    ]


def _dutch_agreement(token: Token) -> Agreement:
    own = marks(token)
    person = 1 if "1" in own else 2 if own & {"2", "2v", "2b"} else 3
    number = Number.SINGULAR if own & {"ev", "deeleigen"} else Number.EITHER
    number = Number.PLURAL if own & {"mv", "mv-n"} else number
    if person != 3:
        return Agreement(number if person == 1 else Number.EITHER, Gender.PERSONAL, person)
    tagged = next((_TAGGED_GENDERS[m] for m in _TAGGED_GENDERS if m in own), Gender.UNKNOWN)
    gender = _GENDERS.get(token.word.lower(), tagged)
    return Agreement(Number.SINGULAR if "fem" in own else number, gender)


def _is_dutch_pronoun(document: Document, mention: Mention) -> bool:
    """Personal, possessive or reflexive, as for English."""
    if mention.end - mention.start != 1:
        return False
    token = document.tokens[mention.start]
    return (
        bool(marks(token) & {"pers", "pr", "bez", "refl"}) and _dutch_agreement(token).person == 3
    )


DUTCH = Profile("Dutch", _dutch_mentions, _describe_dutch, _is_dutch_pronoun)

# Hungarian, read from KorKor's morphology and dependencies. A mention is a head or a zero.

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


def _hungarian_mentions(document: Document) -> list[Mention]:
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


def _describe_hungarian(document: Document, mentions: Iterable[Mention]) -> list[NounPhrase]:
    """Describe words and zeros, in order. A zero's `head` is the word that it belongs to.

    A dropped pronoun leaves its person and number on that word: a subject's on the verb, and a
    possessor's on the thing possessed. Hungarian pronouns have no gender.
    """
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
        agreement=_hungarian_agreement(token),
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
    agreement = _hungarian_agreement(document.tokens[host], "[psor]" if relation == "POSS" else "")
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


def _hungarian_agreement(token: Token, whose: str = "") -> Agreement:
    values = dict(pair.partition("=")[::2] for pair in token.morphology.split("|"))
    number = _NUMBERS.get(values.get(f"Number{whose}", ""), Number.EITHER)
    return Agreement(number, person={"1": 1, "2": 2}.get(values.get(f"Person{whose}", ""), 3))


def _is_zero(document: Document, mention: Mention) -> bool:
    return mention.start == mention.end and mention.zeros[0].token.word == DROPPED.word


HUNGARIAN = Profile("Hungarian", _hungarian_mentions, _describe_hungarian, _is_zero)
