"""One evaluation split up: by genre, by type of mention, or by distance to the antecedent.

A genre has the CoNLL average of its documents. The other two judge *links*: every mention but the
first of a chain is linked to the one before it. A link of the response is right if both its ends
are in one chain of the key, with exactly the key's spans. Recall asks how many of the key's
anaphors have a right link, and precision how many of the response's links are right.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from coreflib.document import Document, Mention
from coreflib.errors import unknown_name
from coreflib.experiments.evaluation import Evaluation
from coreflib.experiments.pronouns import written_mentions
from coreflib.language import describe
from coreflib.language.noun_phrases import KINDS
from coreflib.metrics import Report, Score
from coreflib.metrics.counts import Counts, homes
from coreflib.metrics.report import CONLL_METRICS

Links = dict[Mention, Mention]  # from an anaphor to the mention before it

_DISTANCES = ("0", "1", "2", "3–5", "6–10", "11+")
_FURTHEST = (0, 1, 2, 5, 10)


class Group(NamedTuple):
    """The scores of one part of a corpus, as fractions."""

    size: int  # in documents for a genre, and otherwise in anaphors of the key
    recall: float
    precision: float
    f1: float


def breakdown(evaluation: Evaluation, by: str) -> dict[str, Group]:
    """Scores by "genre", by the anaphor's "mention type", or by "distance" in sentences."""
    if by == "genre":
        return _by_genre(evaluation)
    if by == "mention type":
        return _by_link(evaluation, _kinds, KINDS)
    if by == "distance":
        return _by_link(evaluation, _distances, _DISTANCES)
    raise unknown_name("breakdown", by, ["genre", "mention type", "distance"])


def _by_genre(evaluation: Evaluation) -> dict[str, Group]:
    genres: dict[str, list[Report]] = defaultdict(list)
    for key, report in zip(evaluation.corpus, evaluation.documents, strict=True):
        genres[key.genre or "unknown"].append(report)
    groups = {}
    for genre, reports in sorted(genres.items()):
        totals = [sum((r[name] for r in reports), Score()) for name in CONLL_METRICS]
        means = (fmean(getattr(total, part) for total in totals) for part in Group._fields[1:])
        groups[genre] = Group(len(reports), *means)
    return groups


def _by_link(
    evaluation: Evaluation,
    classify: Callable[[Document, Links], dict[Mention, str]],
    groups: tuple[str, ...],
) -> dict[str, Group]:
    wanted, found, made, right = (Counter[str]() for _ in range(4))
    for key, response in zip(evaluation.corpus, evaluation.responses, strict=True):
        home, links = homes(key.chains), _links(response)
        good = {m for m, before in links.items() if home.get(m, set()) & home.get(before, set())}
        for total, hits, side in ((wanted, found, _links(key)), (made, right, links)):
            for anaphor, group in classify(key, side).items():
                total[group] += 1
                hits[group] += anaphor in good
    scores = {g: Score(Counts(found[g], wanted[g]), Counts(right[g], made[g])) for g in groups}
    return {
        group: Group(wanted[group], score.recall, score.precision, score.f1)
        for group, score in scores.items()
        if wanted[group] or made[group]
    }


def _links(document: Document) -> Links:
    return {m: before for c in document.chains for before, m in pairwise(written_mentions(c))}


def _kinds(document: Document, links: Links) -> dict[Mention, str]:
    return {phrase.mention: phrase.kind for phrase in describe(document, list(links))}


def _distances(document: Document, links: Links) -> dict[Mention, str]:
    sentence_of = document.sentence_of
    gaps = {m: sentence_of(m.start) - sentence_of(before.start) for m, before in links.items()}
    return {anaphor: _DISTANCES[bisect_left(_FURTHEST, gap)] for anaphor, gap in gaps.items()}
