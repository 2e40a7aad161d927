"""CogNIAC (Baldwin 1997): resolve a pronoun only when a rule leaves exactly one candidate.

Six rules are tried in order, the surest first. If none fires, the pronoun is ambiguous and stays
unresolved. With `forced=True`, two weaker rules follow, and answer whenever anything agrees.

The paper is "CogNIAC: High Precision Coreference with Limited Knowledge and Linguistic Resources".
Its wording of rules 1 to 3 was checked only through another implementation, and that of rules 7
and 8 not at all. Departures:

- The rules count entities, not mentions. An entity is a phrase with the pronouns that were resolved
  to it, and equal names are one entity. Its latest mention speaks for it.
- Rule 7 wants the backward-looking centre of the clause. We take that of the sentence so far.
- The constraints are the library's shared ones, and a pleonastic *it* is left alone.

>>> from coreflib.corpora import example
>>> CogNIAC().predict(example("cogniac-ambiguous"))
No chains.
>>> CogNIAC(forced=True).predict(example("cogniac-ambiguous"))
Tom = he
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.language import NounPhrase, role_rank
from coreflib.language.preferences import is_main_subject
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.precision.read_in import ReadIn
from coreflib.rules.pronouns import pronouns_among

Rule = Callable[[NounPhrase, ReadIn], list[NounPhrase]]
"""A rule returns the candidates that it finds, and *fires* if there is exactly one."""


def unique_in_discourse(pronoun: NounPhrase, text: ReadIn) -> list[NounPhrase]:
    """1. Only one entity in all the text so far is possible."""
    return list(islice(text.possible_anywhere(pronoun), 2))  # two are enough to know


def reflexive(pronoun: NounPhrase, text: ReadIn) -> list[NounPhrase]:
    """2. A reflexive takes the nearest possible entity."""
    return text.possible(pronoun, text.current)[:1] if pronoun.is_reflexive else []


def unique_in_current_and_prior(pronoun: NounPhrase, text: ReadIn) -> list[NounPhrase]:
    """3. Only one entity in this sentence and the one before is possible."""
    return text.possible(pronoun, text.prior + text.current)


def possessive(pronoun: NounPhrase, text: ReadIn) -> list[NounPhrase]:
    """4. The sentence before has the same possessive pronoun, for only one entity."""
    same = [p for p in text.prior if p.words == pronoun.words and p.role == "possessor"]
    return text.possible(pronoun, same) if pronoun.role == "possessor" else []


def unique_in_current(pronoun: NounPhrase, text: ReadIn) -> list[NounPhrase]:
    """5. Only one entity in this sentence is possible."""
    return text.possible(pronoun, text.current)


def unique_subject(pronoun: NounPhrase, text: ReadIn) -> list[NounPhrase]:
    """6. The pronoun is a subject, and the last sentence's subject holds one possible entity."""
    subjects = [phrase.mention for phrase in text.prior if is_main_subject(phrase, text.document)]
    inside = [p for p in text.prior if any(subject.contains(p.mention) for subject in subjects)]
    return text.possible(pronoun, inside) if pronoun.role == "subject" else []


def backward_centre(pronoun: NounPhrase, text: ReadIn) -> list[NounPhrase]:
    """7. The most prominent entity of the last sentence that this one has taken up is possible."""
    taken_up = set(map(text.entity, text.current))
    centres = sorted((p for p in text.prior if text.entity(p) in taken_up), key=role_rank)
    return text.possible(pronoun, centres[:1])


def most_recent(pronoun: NounPhrase, text: ReadIn) -> list[NounPhrase]:
    """8. Take the nearest possible entity."""
    return list(islice(text.possible_anywhere(pronoun), 1))


COGNIAC_RULES: tuple[Rule, ...] = (
    unique_in_discourse,
    reflexive,
    unique_in_current_and_prior,
    possessive,
    unique_in_current,
    unique_subject,
)


@dataclass(kw_only=True, eq=False, repr=False)
class CogNIAC(Resolver):
    """Resolves the third-person pronouns that are not ambiguous, or all of them if `forced`."""

    mentions: MentionSource = "parser"
    forced: bool = False

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        rules = (*COGNIAC_RULES, backward_centre, most_recent) if self.forced else COGNIAC_RULES
        text, pronouns = ReadIn(document), {phrase.mention for phrase in pronouns_among(phrases)}
        for phrase in sorted(phrases, key=lambda phrase: phrase.head):
            text.move_to(phrase.sentence)
            antecedent = None
            if phrase.mention in pronouns:
                antecedent, reason = _first_to_fire(rules, phrase, text)
                candidates = _candidates(phrase, antecedent, text) if explain else ()
                chosen = antecedent.mention if antecedent else None
                yield Decision(phrase.mention, chosen, candidates, reason)
            text.add(phrase, antecedent)


def _first_to_fire(
    rules: Sequence[Rule], pronoun: NounPhrase, text: ReadIn
) -> tuple[NounPhrase | None, str]:
    for number, rule in enumerate(rules, 1):
        found = rule(pronoun, text)
        if len(found) == 1:
            return found[0], f"rule {number}, {rule.__name__.replace('_', ' ')}"
    return None, "no rule fires"


def _candidates(
    pronoun: NounPhrase, antecedent: NounPhrase | None, text: ReadIn
) -> tuple[Candidate, ...]:
    """The entities of the last two sentences, and the antecedent if it is further back."""
    entities = text.latest([*filter(None, [antecedent]), *text.prior, *text.current])
    return tuple(Candidate(p.mention, ruled_out=text.objection(pronoun, p)) for p in entities)
