"""What can be told of a mention from its words and its place in the parse."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from coreflib.document import Document, Mention
from coreflib.language.agreement import PRONOUNS, Agreement, Gender, Number
from coreflib.language.dependencies import Dependencies
from coreflib.language.gender import name_genders, name_positions, noun_gender
from coreflib.language.lexicon import is_year, words
from coreflib.language.referring import non_referring
from coreflib.language.roles import Role, role
from coreflib.language.tagsets import check_language

Kind = Literal["pronoun", "name", "nominal"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_PLURAL_WORDS = frozenset(["these", "those", "both", "many", "several", "few", "others"])
_VAGUE_WORDS = frozenset(["some", "all", "any", "most", "none", "half", "each", "either", "more"])


@dataclass(frozen=True, slots=True, repr=False)
class NounPhrase:
    """A mention with the facts about it that resolvers use."""

    mention: Mention
    text: str
    words: tuple[str, ...]  # in lower case
    sentence: int
    head: int  # the position of the head word
    head_lemma: str  # in lower case
    kind: Kind
    agreement: Agreement
    relation: str  # of the head to its governor, such as "nsubj"
    governor: int | None
    name: tuple[str, ...] = ()  # the proper name in it, without modifiers
    is_coordination: bool = False
    role: Role = "other"
    non_referring: str = ""  # why it refers to nothing, such as "predicate"
    confidence: float = 1.0  # that it is in a chain, if a learned detector found it
    determiner: str = ""  # such as "definite"; if empty, its first word tells, as in English

    @property
    def is_pleonastic(self) -> bool:
        """Whether it is the *it* of *it rained*."""
        return self.non_referring == "pleonastic"

    @property
    def is_third_person_pronoun(self) -> bool:
        """Whether it is a form of *he*, *she*, *it* or *they*."""
        return self.kind == "pronoun" and self.agreement.person == 3

    @property
    def is_reflexive(self) -> bool:
        """Whether it is a pronoun such as *herself*."""
        return self.kind == "pronoun" and self.head_lemma.endswith(("self", "selves"))

    def __deepcopy__(self, memo: Any) -> "NounPhrase":
        return self  # immutable, like a tuple

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text!r}>"


def describe(
    document: Document, mentions: Iterable[Mention], *, wordnet: bool = False
) -> list[NounPhrase]:
    """Describe mentions of a parsed document, in order. Zeros have no words and are left out.

    With `wordnet=True`, a noun that is on none of our lists is looked up to see if it is a person.
    """
    check_language(document, "English")
    syntax = Dependencies(document)
    names = [at for at, token in enumerate(document.tokens) if _heads_name(syntax, at)]
    genders = name_genders(syntax, names)
    return [
        _describe(document, syntax, mention, genders, wordnet)
        for mention in sorted(mentions)
        if mention.end > mention.start
    ]


def _heads_name(syntax: Dependencies, position: int) -> bool:
    token = syntax.tokens[position]
    return token.tag.startswith("NNP") and token.relation not in ("flat", "nmod:desc", "compound")


def _describe(
    document: Document,
    syntax: Dependencies,
    mention: Mention,
    genders: dict[int, Gender],
    wordnet: bool,
) -> NounPhrase:
    head = syntax.head(mention)
    token = document.tokens[head]
    word = token.word.lower()
    lemma = token.lemma.lower() or word
    is_coordination = syntax.is_coordination(head, mention.end)
    # "A pilot, Tom Okafor" takes its name and gender from the second half.
    named = [at for at in syntax.dependents(head, "appos") if at in genders and at < mention.end]
    kind: Kind = "name" if token.tag.startswith("NNP") else "nominal"
    if is_coordination:
        is_choice = any(document.words[at].lower() == "or" for at in mention.positions)
        kind, agreement = "nominal", Agreement(Number.EITHER if is_choice else Number.PLURAL)
    elif word in PRONOUNS and not token.tag.startswith("NN"):
        kind, agreement, lemma = "pronoun", PRONOUNS[word], word
    elif kind == "name":
        agreement = Agreement(_number(token.tag, word, lemma), genders.get(head, Gender.UNKNOWN))
    else:
        gender = genders[named[0]] if named else noun_gender(lemma, wordnet)
        is_anyone = gender is Gender.PERSONAL and _takes_singular_they(syntax, head)
        agreement = Agreement(
            Number.EITHER if is_anyone else _number(token.tag, word, lemma), gender
        )
    name_heads = [head] if kind == "name" else named[:1] if not is_coordination else []
    name = [at for name_head in name_heads for at in name_positions(syntax, name_head)]
    return NounPhrase(
        mention,
        text=document.text_of(mention),
        words=tuple(document.words[at].lower() for at in mention.positions),
        sentence=document.sentence_of(head),
        head=head,
        head_lemma=lemma,
        kind=kind,
        agreement=agreement,
        relation=token.relation,
        governor=token.governor,
        name=tuple(document.words[at] for at in name if mention.start <= at < mention.end),
        is_coordination=is_coordination,
        role=(own_role := role(syntax, head)),
        non_referring=non_referring(syntax, head, own_role),
    )


def _takes_singular_they(syntax: Dependencies, head: int) -> bool:
    """*Someone* and *every student* name no one in particular, so *they* can stand for them."""
    token = syntax.tokens[head]
    determiners = syntax.dependent_words(head, "det")
    is_vague = token.word.lower().endswith(("one", "body", "person"))
    return token.tag == "NN" and (is_vague or bool(determiners & {"each", "every", "any", "no"}))


def _number(tag: str, word: str, lemma: str) -> Number:
    if tag in ("NNS", "NNPS") or word in _PLURAL_WORDS:
        return Number.PLURAL
    if lemma in words("group-nouns") or word in _VAGUE_WORDS or tag.startswith("JJ"):
        return Number.EITHER
    if tag == "CD":
        return Number.SINGULAR if word in ("one", "1") or is_year(word) else Number.PLURAL
    return Number.SINGULAR
