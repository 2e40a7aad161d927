"""Lappin & Leass (1994): every mention earns points, points fade, and the richest entity wins.

A mention earns *salience factors* for where it stands, such as being a subject. The mentions that
have been linked form an *equivalence class*, and pool their factors. Each new sentence halves what
was earned before. A pronoun takes the most salient class that passes the filters, and joins it.

The paper is "An algorithm for pronominal anaphora resolution", Computational Linguistics 20(4),
and calls the method RAP. Its table of weights was checked in secondary sources. Departures:

- RAP reads Slot Grammar parses. We read roles from dependencies, and the library's `Constraints`
  stand in for its morphological filter, its syntactic filter and its binding of reflexives.
- We cannot tell a verb's oblique complements from its adjuncts. Any oblique earns the weight of an
  indirect object, unless it is set off by punctuation.
- Halving does not round, and a mention is forgotten when it is over `lookback` sentences old.
- Only pronouns are linked, so a repeated name starts a new class. *Each other* is left alone.
- "backgrounded" is not in the paper, and weighs nothing unless you set it. A negative weight plays
  down the subject of a progressive or pluperfect verb, after Harris & Bates (2002).

>>> from coreflib.corpora import example
>>> LappinLeass().predict(example("aunt"))
Marta = She
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document, Mention
from coreflib.language import NounPhrase, is_parallel
from coreflib.language.parsing import ensure_parsed
from coreflib.resolver import MentionSource
from coreflib.rules.salience.discourse import Discourse, History
from coreflib.rules.salience.scoring import Weighted, Weights, highest_score, itemised


def salience(history: History, weights: Weights) -> float:
    """An entity's salience. A factor counts once in a sentence, and halves with each later one."""
    earned = {(age, factor) for age, factors in history for factor in factors}
    return sum(weights[factor] / 2**age for age, factor in sorted(earned))


@dataclass(kw_only=True, eq=False, repr=False)
class LappinLeass(Weighted):
    """Resolves third-person pronouns by salience. `salience` may be a version of your own."""

    _PUBLISHED = {  # noqa: RUF012
        "recency": 100,
        "subject": 80,
        "existential": 70,
        "object": 50,
        "indirect object": 40,
        "head noun": 80,
        "non-adverbial": 50,
        "parallel": 35,
        "cataphora": -175,
        "backgrounded": 0,
    }

    mentions: MentionSource = "parser"
    weights: Weights | None = None
    lookback: int = 4
    salience: Callable[[History, Weights], float] = salience

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        discourse, weights = Discourse(document, phrases, self.lookback), self.all_weights()
        for pronoun in discourse.pronouns:
            classes = discourse.classes_for(pronoun)
            candidates = [self._weigh(pronoun, c, discourse, weights, explain) for c in classes]
            decision = highest_score(pronoun, candidates, "the most salient")
            discourse.link(decision)
            yield decision

    def _weigh(
        self,
        pronoun: NounPhrase,
        members: list[NounPhrase],
        discourse: Discourse,
        weights: Weights,
        explain: bool,
    ) -> Candidate:
        phrase, objection = discourse.filter(pronoun, members)
        if objection:
            return Candidate(phrase.mention, ruled_out=objection)
        history = discourse.history(members, pronoun.sentence)
        adjustments = {  # for this pronoun only: they are never stored
            "parallel": weights["parallel"] * is_parallel(pronoun, phrase),
            "cataphora": weights["cataphora"] * (phrase.head > pronoun.head),
        }
        score = self.salience(history, weights) + sum(adjustments.values())
        if not explain:
            return Candidate(phrase.mention, score)
        note = "; ".join(filter(None, [*self._account(history, weights), itemised(adjustments)]))
        if (founder := discourse.entity[phrase.mention]) != phrase.mention:
            note = f"For “{discourse.document.text_of(founder)}”: {note}"
        return Candidate(phrase.mention, score, note=note)

    def _account(self, history: History, weights: Weights) -> Iterator[str]:
        """What each sentence contributes, such as "90 from 1 back (recency, subject)"."""
        for age in dict.fromkeys(age for age, _ in history):
            part = [(when, factors) for when, factors in history if when == age]
            earned = [name for name in weights if weights[name] and any(name in f for _, f in part)]
            source = f"{age} back" if age else "this sentence"
            yield f"{self.salience(part, weights):g} from {source} ({', '.join(earned)})"

    def salience_table(self, document: Document | str) -> list[dict[str, str | float]]:
        """A row for each third-person entity, with its salience at the end of each sentence."""
        document, weights = ensure_parsed(document), self.all_weights()
        discourse = Discourse(document, self.phrases(document), self.lookback)
        for decision in self.predict(document).decisions:
            discourse.link(decision)
        rows: dict[Mention, dict[str, str | float]] = {}
        for sentence in range(len(document.sentences)):
            for entity, members in discourse.classes(discourse.window.at(sentence)).items():
                if members[0].agreement.person == 3 and not members[0].non_referring:
                    row = rows.setdefault(entity, {"Entity": document.text_of(entity)})
                    history = discourse.history(members, sentence)
                    row[f"Sentence {sentence + 1}"] = self.salience(history, weights)
        return list(rows.values())
