"""How a resolver explains itself: one decision for each mention that it tried to resolve."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from coreflib.document import Chain, Document, Mention

if TYPE_CHECKING:
    from pandas import DataFrame

    from coreflib.trees import Phrase

__all__ = ["Candidate", "Decision", "Resolution"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A possible antecedent, and what the resolver made of it."""

    mention: Mention
    score: float | None = None
    ruled_out: str = ""  # the constraint that removed it
    note: str = ""  # how it was found, or what speaks for it
    node: Phrase | None = field(default=None, compare=False, repr=False)  # if a tree was searched


@dataclass(frozen=True, slots=True)
class Decision:
    """An anaphor, the candidates in the order they were considered, and the choice, if any."""

    anaphor: Mention
    antecedent: Mention | None
    candidates: tuple[Candidate, ...] = ()
    reason: str = ""
    node: Phrase | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, repr=False)
class Resolution:
    """A resolver's result: the document with its predicted chains, and how they came about."""

    document: Document
    decisions: tuple[Decision, ...] = ()

    @property
    def chains(self) -> tuple[Chain, ...]:
        """The predicted chains."""
        return self.document.chains

    @property
    def offsets(self) -> list[list[tuple[int, int]]]:
        """The chains as character offsets: `text[start:end]` is a mention in the given text."""
        characters = self.document.characters
        return [[characters(m.start, m.end) for m in c if m.end > m.start] for c in self.chains]

    def mention_table(self) -> DataFrame:
        """A row for each mention, with its chain, offsets and kind, and what it stands for."""
        from coreflib.applications import mention_table

        return mention_table(self.document)

    def replace_pronouns(self) -> str:
        """The text, with its chain's most informative mention in place of each pronoun."""
        from coreflib.applications import replace_pronouns

        return replace_pronouns(self.document)

    def __repr__(self) -> str:
        chains = (" = ".join(map(self.document.text_of, chain)) for chain in self.chains)
        links = ("{Anaphor} → {Antecedent} ({Kind})".format(**row) for row in self._link_rows())
        return "\n".join([*chains, *links]) or "No chains."

    def _repr_html_(self) -> str:
        from coreflib.display import table

        links = table(self._link_rows())._repr_html_() if self.document.links else ""
        return self.document._repr_html_() + links

    def _link_rows(self) -> list[dict[str, str]]:
        """The links other than identity, each to the first mention of its antecedent's chain."""
        text_of = self.document.text_of
        return [
            {"Anaphor": text_of(anaphor), "Antecedent": text_of(self.chains[at][0]), "Kind": kind}
            for kind, anaphor, at, _ in self.document.links
        ]
