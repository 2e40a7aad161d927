"""Pronoun accuracy: the measure for resolvers that handle only *he*, *she*, *it* and *they*.

Every third-person personal, possessive or reflexive pronoun with an earlier mention in its gold
chain counts. An answer is right if its head is the head of another mention of that chain. No answer
is a wrong answer. In another language, its profile says which pronouns count.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from coreflib.decisions import Resolution
from coreflib.document import Chain, Document, Mention, Token
from coreflib.language.agreement import PRONOUNS
from coreflib.language.dependencies import Dependencies
from coreflib.language.noun_phrases import DEMONSTRATIVES, is_pleonastic
from coreflib.language.parsing import check_language
from coreflib.metrics.scoring import settings_line, text_table
from coreflib.profiles import ENGLISH, Profile


@dataclass(frozen=True)
class PronounResult:
    """One pronoun of the key, and how a resolver fared on it."""

    document: Document
    pronoun: Mention
    answer: Mention | None
    is_right: bool

    @property
    def word(self) -> str:
        """The pronoun in lower case."""
        return self.document.text_of(self.pronoun).lower()


def judge_pronouns(
    key: Document, resolution: Resolution, profile: Profile = ENGLISH
) -> list[PronounResult]:
    """The result for each pronoun that counts, in text order."""
    check_language(resolution.document, profile.name)
    syntax = Dependencies(resolution.document)
    counts = partial(profile.is_scored_pronoun, resolution.document)
    answers = {decision.anaphor: decision.antecedent for decision in resolution.decisions}

    def head(mention: Mention) -> int | Mention:
        return syntax.head(mention) if mention.end > mention.start else mention

    results = {}
    for chain in key.chains:
        mentions = sorted({m for m in chain if m.end > m.start or counts(m)})
        heads = set(map(head, mentions))
        for mention in filter(counts, mentions[1:]):
            answer = answers.get(mention)
            is_right = (
                answer is not None and head(answer) in heads and head(answer) != head(mention)
            )
            results[mention] = PronounResult(key, mention, answer, is_right)
    return [results[mention] for mention in sorted(results)]


def written_mentions(chain: Chain) -> list[Mention]:
    """A chain's distinct mentions in text order, without those that are only a zero."""
    return sorted({mention for mention in chain if mention.end > mention.start})


# Accounting for the pronouns that do not count

_THIRD_PERSON = ("he", "she", "it", "they")
_COLUMNS = (*_THIRD_PERSON, "I/we/you", "this/that")

_OUTCOMES = ("right", "wrong", "no answer")
_EXCLUSIONS = ("first or second person", "demonstrative", "first of its chain", "not in the key")
_ROWS = {
    "All pronouns": ("pleonastic", *_EXCLUSIONS, *_OUTCOMES),
    "Not referring: pleonastic": ("pleonastic",),
    "Referring (T + E)": (*_EXCLUSIONS, *_OUTCOMES),
    **{f"Excluded: {reason}": (reason,) for reason in _EXCLUSIONS},
    "Evaluation set (T)": _OUTCOMES,
    "Attempted": ("right", "wrong"),
    "Right (C)": ("right",),
}


@dataclass(frozen=True, repr=False)
class Disclosure:
    """Byron's (2001) standard disclosure: what became of every pronoun. It prints as her table.

    Studies leave out different pronouns, so their accuracies have different denominators. The table
    lists what was left out, and the *resolution rate* puts the referring ones back: C / (T + E),
    for C right answers, T pronouns in the evaluation set and E referring ones that were excluded.

    Byron sorts pronouns by hand. We sort them by the key and the parse: a pronoun that the key does
    not mark counts as referring, unless the parse shows it to be pleonastic. An excluded pronoun
    earns nothing even if the resolver gets it right. The columns group the forms of each pronoun.

    >>> from coreflib import evaluate
    >>> from coreflib.corpora import example
    >>> table = evaluate("recency", [example("ferry"), example("cabin")]).disclosure()
    >>> table.resolution_rate == 5 / 9
    True
    """

    counts: Mapping[tuple[str, str], int]  # by column and by fate
    settings: Mapping[str, Any]

    @property
    def resolution_rate(self) -> float:
        """Right answers, as a share of all the pronouns that refer."""
        return self._right_among("Referring (T + E)")

    @property
    def recall(self) -> float:
        """Right answers, as a share of the evaluation set. This is our pronoun accuracy."""
        return self._right_among("Evaluation set (T)")

    @property
    def precision(self) -> float:
        """Right answers, as a share of the answers given in the evaluation set."""
        return self._right_among("Attempted")

    def as_dict(self) -> dict[str, Any]:
        """The table and the three measures, ready for JSON."""
        return {
            "table": {row: self._row(row) for row in _ROWS},
            "precision": self.precision,
            "recall": self.recall,
            "resolution_rate": self.resolution_rate,
            "settings": dict(self.settings),
        }

    def _row(self, row: str) -> dict[str, int]:
        cells = {c: sum(self.counts.get((c, fate), 0) for fate in _ROWS[row]) for c in _COLUMNS}
        return {**cells, "Total": sum(cells.values())}

    def _right_among(self, row: str) -> float:
        return self._row("Right (C)")["Total"] / max(1, self._row(row)["Total"])

    def _summary(self) -> str:
        return (
            f"Precision {self.precision:.1%}, recall {self.recall:.1%}, "
            f"resolution rate {self.resolution_rate:.1%}.\n{settings_line(self.settings)}"
        )

    def __repr__(self) -> str:
        rows = [[row, *map(str, self._row(row).values())] for row in _ROWS]
        return f"{text_table([['', *_COLUMNS, 'Total'], *rows])}\n{self._summary()}"

    def _repr_html_(self) -> str:
        from coreflib.display import table

        return table(({"": row, **self._row(row)} for row in _ROWS), self._summary())._repr_html_()


def count_pronouns(
    keys: Iterable[Document], results: Iterable[PronounResult]
) -> Counter[tuple[str, str]]:
    """Sort every pronoun of some parsed keys, given the results of those that were judged."""
    counts = Counter(pronoun for key in keys for pronoun in _excluded(key))
    for result in results:
        outcome = "right" if result.is_right else "wrong" if result.answer else "no answer"
        counts[_column(result.word), outcome] += 1
    return counts


def _excluded(key: Document) -> Iterator[tuple[str, str]]:
    """The column of each pronoun that `judge_pronouns` passes over, and the reason."""
    check_language(key, "English")
    syntax, marked = Dependencies(key), set(key.mentions)
    anaphors = {mention for chain in key.chains for mention in written_mentions(chain)[1:]}
    for position, token in enumerate(key.tokens):
        word, mention = token.word.lower(), Mention(position, position + 1)
        if word in DEMONSTRATIVES and _is_tagged(token, "DT") and token.relation != "det":
            yield "this/that", "demonstrative"
        elif word in PRONOUNS and _is_tagged(token, "PRP"):
            if PRONOUNS[word].person != 3:
                yield "I/we/you", "first or second person"
            elif mention not in marked:
                reason = "pleonastic" if is_pleonastic(syntax, position) else "not in the key"
                yield _column(word), reason
            elif mention not in anaphors:
                yield _column(word), "first of its chain"


def _is_tagged(token: Token, tag: str) -> bool:
    """Whether a word has this Penn tag, or in a corpus without those, is a pronoun."""
    return token.tag.startswith(tag) if token.tag else token.universal_tag == "PRON"


def _column(word: str) -> str:
    return next(form for form in _THIRD_PERSON if PRONOUNS[form] == PRONOUNS[word])
