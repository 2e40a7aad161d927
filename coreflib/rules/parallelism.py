"""The parallelism baseline for GAP (Webster et al. 2018), which links *he* and *she* to names.

1. The candidates are the names of people, less those whose place in the sentence rules them out.
   Gender plays no part.
2. If the pronoun is a subject or a direct object, prefer the candidates with the same role.
3. Take the closest in the sentence's dependency tree. Failing that, take the closest in words.

These steps follow our memory of the paper, of which we could check only the abstract. Departures:
they had a commercial parser and entity recogniser, where we take for a person every singular name
that is not known to be a thing. The constraints are those of lesson 02.

>>> Parallelism().predict("Ada met Grace in Oslo. She thanked her.")
Ada = She
Grace = her
"""

from collections.abc import Iterator, Sequence
from math import inf

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.heads import upwards
from coreflib.language import Gender, NounPhrase, Number
from coreflib.language.binding import Binding
from coreflib.language.constraints import i_within_i
from coreflib.resolver import Resolver
from coreflib.rules.pronouns import pronouns_among


class Parallelism(Resolver):
    """Links each form of *he* and *she* to the closest name, in the same role if there is one."""

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        people, binding = list(filter(_names_person, phrases)), Binding(document)

        for pronoun in pronouns_among(phrases):
            if pronoun.agreement.gender not in (Gender.MASCULINE, Gender.FEMININE):
                continue
            seen, choice = [], None
            for name in sorted(people, key=lambda name: remoteness(document, pronoun, name)):
                objection = "i-within-i" * i_within_i(pronoun, name)
                objection = objection or binding.violation(pronoun, name)
                seen.append(Candidate(name.mention, None, objection, name.role))
                if not objection:
                    choice = name.mention
                    break
            reason = "the closest, with the same role first" if choice else "no name is left"
            yield Decision(pronoun.mention, choice, tuple(seen), reason)


def remoteness(document: Document, pronoun: NounPhrase, name: NounPhrase) -> tuple[float, ...]:
    """What the candidates are sorted by: role, then steps in the tree, then words."""
    is_parallel = pronoun.role in ("subject", "object") and name.role == pronoun.role
    one, other = (set(upwards(document.tokens, phrase.head)) for phrase in (pronoun, name))
    steps = len(one ^ other) if one & other else inf
    words = max(pronoun.head - name.mention.end, name.mention.start - pronoun.mention.end)
    return not is_parallel, steps, words


def _names_person(phrase: NounPhrase) -> bool:
    agreement = phrase.agreement
    is_single_name = bool(phrase.name) and agreement.number is Number.SINGULAR
    return is_single_name and agreement.gender is not Gender.NEUTER
