"""Dutch, read from OpenBoek's tags and trees. The corpus has no lemmas, so words stand in.

Mentions follow its scheme: a relative clause is no part of one, and a relative pronoun is one.
"""

from collections.abc import Iterable, Iterator

from coreflib.document import Document, Mention, Token
from coreflib.language import Agreement, Gender, NounPhrase, Number
from coreflib.language.alpino import is_nominal, marks
from coreflib.language.dependencies import Dependencies
from coreflib.language.noun_phrases import Kind
from coreflib.language.roles import role
from coreflib.profiles.profile import Profile
from coreflib.spans import properly_nested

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


def find_mentions(document: Document) -> list[Mention]:
    """A phrase around each noun, name and pronoun, and another around each coordination."""
    syntax = Dependencies(document)
    spans = set()
    for head, token in enumerate(document.tokens):
        if (is_nominal(token) or "bez" in marks(token)) and token.relation not in ("flat", "amod"):
            for parts in ([head], [head, *_conjuncts(syntax, head)]):
                words = [at for part in parts for at in _phrase(syntax, part)]
                spans.add(Mention(min(words), max(words) + 1))
    return properly_nested(spans)


def _phrase(syntax: Dependencies, head: int) -> Iterator[int]:
    yield head
    for modifier in syntax.dependents(head, *_INSIDE):
        for part in (modifier, *syntax.dependents(modifier, "conj")):
            yield from _phrase(syntax, part)


def _conjuncts(syntax: Dependencies, head: int) -> list[int]:
    return [at for at in syntax.dependents(head, "conj") if is_nominal(syntax.tokens[at])]


def describe(document: Document, mentions: Iterable[Mention]) -> list[NounPhrase]:
    """Describe the mentions that have words, in order."""
    syntax = Dependencies(document)
    return [_describe(document, syntax, m) for m in sorted(mentions) if m.end > m.start]


def _describe(document: Document, syntax: Dependencies, mention: Mention) -> NounPhrase:
    head, tokens = syntax.head(mention), document.tokens
    token = tokens[head]
    core = [at for at in _with_flat(syntax, head) if at < mention.end]  # de [heer Jan Smit]
    name = tuple(tokens[at].word for at in core if marks(tokens[at]) & {"eigen", "deeleigen"})
    kind: Kind = "pronoun" if "VNW" in marks(token) else "name" if name else "nominal"
    agreement = _agreement(token)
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


def _agreement(token: Token) -> Agreement:
    own = marks(token)
    person = 1 if "1" in own else 2 if own & {"2", "2v", "2b"} else 3
    number = Number.SINGULAR if own & {"ev", "deeleigen"} else Number.EITHER
    number = Number.PLURAL if own & {"mv", "mv-n"} else number
    if person != 3:
        return Agreement(number if person == 1 else Number.EITHER, Gender.PERSONAL, person)
    tagged = next((_TAGGED_GENDERS[m] for m in _TAGGED_GENDERS if m in own), Gender.UNKNOWN)
    gender = _GENDERS.get(token.word.lower(), tagged)
    return Agreement(Number.SINGULAR if "fem" in own else number, gender)


def _is_third_person_pronoun(document: Document, mention: Mention) -> bool:
    """Personal, possessive or reflexive, as for English."""
    if mention.end - mention.start != 1:
        return False
    token = document.tokens[mention.start]
    return bool(marks(token) & {"pers", "pr", "bez", "refl"}) and _agreement(token).person == 3


DUTCH = Profile("Dutch", find_mentions, describe, _is_third_person_pronoun)
