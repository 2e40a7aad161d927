"""The counts behind the model of Ge, Hale & Charniak, and the probabilities that they give."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from coreflib.document import Document
from coreflib.language import NounPhrase, Number
from coreflib.language.forms import pronoun_class

MOST_CANDIDATES = 15

_SLOT_DOUBT = 1000  # slots are sparse, so a word's overall frequency is slow to give way
_WORD_DOUBT = 2
_NAMES = ("distance", "word", "agreement", "slot", "mentions")


class Clues(NamedTuple):
    """What the model is told about one candidate for one pronoun."""

    pronoun: NounPhrase
    slot: str  # the pronoun's
    phrase: NounPhrase
    distance: int  # 1 for the first that Hobbs's search proposes
    mention_count: int


class Table:
    """How often each outcome was seen in each context."""

    def __init__(self) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.totals: Counter[str] = Counter()

    def add(self, context: str, outcome: str, times: int = 1) -> None:
        """Count an outcome."""
        self.counts[context][outcome] += times
        self.totals[context] += times

    def probability(self, outcome: str, context: str, prior: float, doubt: float) -> float:
        """A relative frequency, as if `doubt` more cases had come out as `prior` expects."""
        seen = self.counts[context][outcome] if context in self.counts else 0
        return (seen + doubt * prior) / (self.totals[context] + doubt)


class Tables:
    """Everything that the model learns."""

    def __init__(self) -> None:
        self.tables = {name: Table() for name in _NAMES}

    def factors(self, clues: Clues) -> dict[str, float]:
        """The four factors for one candidate."""
        distance, word, agreement, slot, mentions = self.tables.values()
        pronoun, head = pronoun_class(clues.pronoun), _word(clues.phrase)
        by_agreement = agreement.probability(pronoun, _guess(clues.phrase), 1 / 4, 1)
        anywhere = slot.probability(head, "", 1 / (slot.totals[""] + 1), 1)
        return {
            "distance": distance.probability(
                str(clues.distance), "", 1 / MOST_CANDIDATES, MOST_CANDIDATES
            ),
            "gender": word.probability(pronoun, head, by_agreement, _WORD_DOUBT),
            "head": slot.probability(head, clues.slot, anywhere, _SLOT_DOUBT) / anywhere,
            "mentions": mentions.probability("right", _band(clues.mention_count), 1 / 2, 2),
        }

    def count_pronoun(self, proposals: Sequence[Clues], right: Sequence[Clues]) -> None:
        """Learn from one pronoun. Its antecedent is the first of the proposals that are right."""
        antecedent, pronoun = right[0], pronoun_class(right[0].pronoun)
        self.tables["distance"].add("", str(antecedent.distance))
        self.tables["word"].add(_word(antecedent.phrase), pronoun)
        self.tables["agreement"].add(_guess(antecedent.phrase), pronoun)
        for clues in proposals:
            outcome = "right" if clues in right else "wrong"
            self.tables["mentions"].add(_band(clues.mention_count), outcome)

    def count_slots(self, document: Document, phrases: Sequence[NounPhrase]) -> None:
        """Learn which words stand where. The empty context counts them wherever they stand."""
        for phrase in phrases:
            self.tables["slot"].add("", _word(phrase))
            self.tables["slot"].add(slot_of(document, phrase), _word(phrase))

    def as_data(self) -> dict[str, Any]:
        """The counts as plain dictionaries."""
        return {
            name: {context: dict(outcomes) for context, outcomes in table.counts.items()}
            for name, table in self.tables.items()
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """The tables that `as_data` gave."""
        tables = cls()
        for name, table in tables.tables.items():
            for context, outcomes in data[name].items():
                for outcome, times in outcomes.items():
                    if not isinstance(times, int) or times < 0:
                        raise ValueError(f"{times!r} in the {name} table is not a count")
                    table.add(context, outcome, times)
        return tables


def slot_of(document: Document, phrase: NounPhrase) -> str:
    """Where a phrase stands, such as "obj of eat"."""
    governor = "" if phrase.governor is None else document.tokens[phrase.governor].lemma.lower()
    return f"{phrase.relation} of {governor}"


def _word(phrase: NounPhrase) -> str:
    """The head, marked for number, since *boat* is taken up by *it* and *boats* by *they*."""
    is_plural = phrase.agreement.number is Number.PLURAL
    return f"{phrase.head_lemma} (plural)" if is_plural else phrase.head_lemma


def _guess(phrase: NounPhrase) -> str:
    """The guessed agreement, spelt as saved models have it."""
    agreement = phrase.agreement
    return f"{agreement.person} {agreement.number.value} {agreement.gender.value}"


def _band(mention_count: int) -> str:
    """Counts are pooled as up to 1, 2, up to 4, up to 8, up to 16, and more."""
    return str(next((top for top in (1, 2, 4, 8, 16) if mention_count <= top), "more"))
