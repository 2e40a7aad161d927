"""Mitkov (1998): small scores from *antecedent indicators*, added up, with no grammar of binding.

The candidates are the agreeing noun phrases to the left of the pronoun, in its sentence and the two
before. Each indicator that holds adds or takes away a point or two, and the highest sum wins. The
indicators were chosen for technical manuals.

The paper is "Robust pronoun resolution with limited knowledge", COLING-ACL. Departures:

- The paper needs only a tagger and simple rules. We read phrases, clauses and the patterns of verbs
  from the dependency parse, and leave out phrases that refer to nothing.
- Earlier pronouns are candidates too, and count as definite, as names do.
- A repetition is a phrase with the same head. Synonyms are not recognised.
- We have no glossary. `terms` takes the head nouns of yours, and is empty by default.
- A heading is a sentence that opens a paragraph and ends in a letter or digit.
- "Previous clause" covers every earlier clause of the pronoun's sentence.

>>> from coreflib.corpora import example
>>> Mitkov().predict(example("aunt"))
Marta = She
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.language.constraints import disagreement
from coreflib.resolver import MentionSource
from coreflib.rules.pronouns import pronouns_among
from coreflib.rules.salience.indicators import Indicators
from coreflib.rules.salience.scoring import Weighted, Weights, Window, highest_score, itemised

_TIE_BREAKS = ("immediate reference", "collocation", "indicating verb")  # and then the nearest


@dataclass(kw_only=True, eq=False, repr=False)
class Mitkov(Weighted):
    """Resolves third-person pronouns by adding up antecedent indicators."""

    _PUBLISHED = {  # noqa: RUF012
        "indefinite": -1,
        "given": 1,
        "indicating verb": 1,
        "repeated once": 1,
        "repeated more": 2,
        "heading": 1,
        "prepositional": -1,
        "collocation": 2,
        "immediate reference": 2,
        "term": 1,
        "previous clause": 2,
        "previous sentence": 1,
        "distant": -1,  # three or more sentences back, which needs a longer `lookback`
    }

    mentions: MentionSource = "parser"
    weights: Weights | None = None
    lookback: int = 2
    terms: Collection[str] = ()

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        window, weights = Window(phrases, self.lookback), self.all_weights()
        indicators = Indicators(document, phrases, self.terms)
        for pronoun in pronouns_among(phrases):
            scored, ruled_out = [], []
            for phrase in window.before(pronoun):
                if objection := disagreement(pronoun, phrase):
                    ruled_out.append(Candidate(phrase.mention, ruled_out=objection))
                else:
                    points = {name: weights[name] for name in indicators.of(pronoun, phrase)}
                    scored.append((phrase.mention, points))
            scored.sort(key=lambda each: [not each[1].get(name) for name in _TIE_BREAKS])
            candidates = [Candidate(m, sum(p.values()), note=itemised(p)) for m, p in scored]
            yield highest_score(pronoun, candidates + ruled_out, "the highest score")
