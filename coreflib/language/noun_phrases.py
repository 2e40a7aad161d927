"""What can be told of a mention from its words and its place in the parse.

`describe` works it out once, so that rules and features can read it off a `NounPhrase`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from coreflib.document import Document, Mention
from coreflib.language.agreement import (
    PRONOUNS,
    Agreement,
    Gender,
    Number,
    is_year,
    name_genders,
    name_positions,
    noun_gender,
    words,
)
from coreflib.language.dependencies import Dependencies, Role, role
from coreflib.language.parsing import check_language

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


# Phrases that refer to nothing, and so can be nobody's antecedent

_WEATHER = frozenset(["rain", "snow", "hail", "drizzle", "o'clock"])
_RAISING_VERBS = frozenset(["seem", "appear", "happen", "turn", "follow", "matter"])
_ADVERBIALS = ("obl:unmarked", "obl:tmod", "obl:npmod")
_IDIOMS = {
    "in": {"fact", "addition", "order", "terms", "front", "turn", "general", "particular", "case"},
    "for": {"example", "instance"},
    "at": {"least", "first", "all"},
    "of": {"course"},
    "on": {"top"},
}


def non_referring(syntax: Dependencies, head: int, role: Role) -> str:
    """Why the phrase with this head refers to nothing, or the empty string if it may refer."""
    token = syntax.tokens[head]
    before = syntax.tokens[head - 1].word if head else ""
    if is_pleonastic(syntax, head):
        return "pleonastic"  # *it* rained
    if role == "predicate" and not token.tag.startswith(("PRP", "NNP")):
        return "predicate"  # she is *a pilot*
    if token.word.lower() in _IDIOMS.get(before.lower(), ()):
        return "idiom"  # in *fact*
    if token.relation in _ADVERBIALS and token.tag not in ("PRP", "NNP"):
        return "adverbial"  # she waited *a bit*
    return ""


def is_pleonastic(syntax: Dependencies, position: int) -> bool:
    """Whether this word is a pleonastic *it*, as in *it rains* or *it is clear that she won*.

    UD treebanks mark it as `expl`. spaCy calls it a subject, so three patterns stand in.
    """
    token = syntax.tokens[position]
    if token.word.lower() != "it" or token.governor is None:
        return False
    if token.relation == "expl":
        return True
    if not token.relation.startswith("nsubj"):
        return False
    predicate = syntax.tokens[token.governor]
    if predicate.lemma in _WEATHER:
        return True
    if predicate.lemma in _RAISING_VERBS or token.relation == "nsubj:pass":
        return bool(syntax.dependents(token.governor, "ccomp"))
    clauses = syntax.dependents(token.governor, "ccomp", "xcomp")
    is_copular = bool(syntax.dependents(token.governor, "cop"))
    return is_copular and any(clause > token.governor for clause in clauses)


# The forms by which a phrase can be matched with another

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


def i_within_i(one: NounPhrase, other: NounPhrase) -> bool:
    """Whether one phrase is inside the other, as *his* is in *the owner of his boat*."""
    return one.mention.contains(other.mention) or other.mention.contains(one.mention)
