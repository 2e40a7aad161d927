"""Generators that invent one input at a time: chains, scores, labels and words."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from random import Random
from types import SimpleNamespace
from typing import Any

from coreflib.metrics import kappa

Arguments = tuple[Any, ...]

_NOUNS = ["kite", "niece", "barge", "judge", "lamp", "pilot"]
_TAGGED = "he/PRP she/PRP him/PRP her/PRP her/PRP$ his/PRP$ they/PRP the/DT here/RB saw/VBD hat/NN"


def _some(random: Random, items: Sequence[Any], least: int = 1, most: int = 6) -> list[Any]:
    return random.sample(items, random.randint(least, min(most, len(items))))


def _several(random: Random, make: Callable[[], Any], most: int = 5) -> list[Any]:
    return [make() for _ in range(random.randint(1, most))]


def _chains(random: Random, mentions: Sequence[Any]) -> list[list[Any]]:
    """At least four of the mentions, in two to four chains, of which one has a link."""
    chosen = _some(random, mentions, 4, 9)
    cuts = sorted(_some(random, range(2, len(chosen)), 1, 3))
    return [chosen[start:end] for start, end in pairwise([0, *cuts, len(chosen)])]


def _partition(random: Random, size: int) -> list[list[int]]:
    labels = random.choices(range(4), k=size)
    return [[i for i in range(size) if labels[i] == label] for label in dict.fromkeys(labels)]


def _entities(random: Random, labels: Sequence[Any] = "PQR") -> list[Any]:
    return random.choices([*labels, None], k=random.randint(3, 8))


def _matrix(random: Random, size: int, values: Sequence[float] = ()) -> list[list[float]]:
    """A score for each pair, above the diagonal. Unless `values` repeat, no two are equal."""
    scores = iter(random.sample(values or [n / 100 for n in range(20, 100)], size * size))
    return [[next(scores) if i < j else 0 for j in range(size)] for i in range(size)]


def _shares(random: Random, count: int, parts: int) -> list[float]:
    cuts = sorted(random.sample(range(1, parts), count - 1))
    return [(end - start) / parts for start, end in pairwise([0, *cuts, parts])]


def _labellings(random: Random) -> Arguments:
    while True:
        one, other = _chains(random, range(9)), _chains(random, range(9))
        if round(kappa(one, other) * 1e6 % 1, 3) != 0.5:  # where rounding could go either way
            return one, other


def _agreement(random: Random) -> Arguments:
    values = {"number": ["singular", "plural"], "gender": ["masculine", "feminine", "neuter"]}
    return tuple({key: set(_some(random, values[key], 1, 2)) for key in values} for _ in "12")


def _centers(random: Random) -> Arguments:
    entities = random.sample(_NOUNS, 2)
    return *random.choices([*entities, *entities, None], k=2), random.choice(entities)


def _history(random: Random) -> Arguments:
    factors = ["recency", "subject", "object", "head"]
    ages = sorted(_several(random, lambda: random.randrange(4)))
    weights = {factor: random.randrange(0, 120, 10) for factor in factors}
    return [(age, set(_some(random, factors))) for age in ages], weights


def _phrases(random: Random) -> Arguments:
    entities = _entities(random, range(2))
    kinds = [("it", "pronoun"), ("Ida", "name"), ("the barge", "nominal")]
    chosen = random.choices(kinds, k=len(entities))
    return [SimpleNamespace(text=text, kind=kind) for text, kind in chosen], entities


def _tied_scores(random: Random) -> Arguments:
    scores = [0.1, 0.3, 0.4, 0.6, 0.8] * 5
    return _matrix(random, random.randint(3, 5), scores), random.choice([0.3, 0.4, 0.6])


def _labelled_pairs(random: Random) -> Arguments:
    def pair() -> tuple[str, bool]:
        return f"{random.choice(_NOUNS[:3])} it", random.random() < 0.5

    return (_several(random, lambda: _several(random, pair, 4), 4),)


def _to_weigh(random: Random) -> Arguments:
    size = random.randint(3, 6)
    return _matrix(random, size), _partition(random, size), random.randint(1, 9) / 10


def _candidates(random: Random) -> Arguments:
    scores = _several(random, lambda: random.randint(-30, 30) / 10)
    return scores, [random.random() < 0.4 for _ in scores]


def _arcs(random: Random) -> Arguments:
    entities = _entities(random, "PQ")
    return _matrix(random, len(entities), range(-40, 40)), entities


def _key_and_response(random: Random) -> Arguments:
    return tuple([set(chain) for chain in _chains(random, "mnopqrstu")] for _ in "12")


def _draw(random: Random) -> Arguments:
    counts = [(random.randint(0, total), total) for total in _some(random, range(1, 20), 2)]
    return counts, random.choices(range(len(counts)), k=len(counts))


def _rivals(random: Random) -> Arguments:
    size = random.randint(2, 6)
    return random.choices(range(8), k=size), random.choices(range(8), k=size)


def _shared_out(random: Random) -> Arguments:
    cases = _several(random, lambda: (random.choice(["he", "it"]), _some(random, _NOUNS[:4])))
    return cases, [_shares(random, len(words), 8) for _, words in cases]


def _span(random: Random) -> Arguments:
    size = random.randint(2, 5)
    words = [[float(random.randint(-4, 4)) for _ in range(3)] for _ in range(size)]
    headedness = [random.randint(-20, 20) / 10 for _ in words]
    return words, headedness, *sorted(random.sample(range(size + 1), 2))


def _scored_spans(random: Random) -> Arguments:
    spans = _some(random, list(combinations(range(7), 2)), 3, 8)
    scores = map(float, random.sample(range(-9, 10), len(spans)))
    return dict(zip(spans, scores, strict=True)), random.randint(1, len(spans))


def _link_chances(random: Random) -> Arguments:
    size = random.randint(2, 5)
    return ([_shares(random, row, 10) + [0.0] * (size - row) for row in range(1, size + 1)],)


def _markings(random: Random) -> Arguments:
    keys = _several(random, lambda: random.choice([(True, False), (False, True), (False, False)]))
    answers = [(random.random() < 0.5, random.random() < 0.5) for _ in keys]
    return [*keys, (False, True)], [*answers, (False, True)]


def _hits(random: Random) -> Arguments:
    nouns = _some(random, _NOUNS, 2, 4)
    primes = random.sample([53, 101, 211, 499, 997, 4999], len(nouns))  # so that no ratios tie
    hits = {noun: random.choice([0, random.randint(1, 50)]) for noun in nouns}
    return hits, dict(zip(nouns, primes, strict=True))


def _segments(random: Random) -> Arguments:
    segments: list[tuple[str, list[Any]]] = [(name, []) for name in _some(random, "MNOPQRST", 3, 8)]
    for index, segment in enumerate(segments[1:], 1):
        random.choice(segments[:index])[1].append(segment)
    return (segments[0],)


GENERATORS: dict[str, Callable[[Random], Arguments]] = {
    "00.antecedents": lambda r: (_chains(r, range(20)),),
    "01.links": lambda r: (_chains(r, range(20)),),
    "01.kappa": _labellings,
    "02.agree": _agreement,
    "04.cb": lambda r: (_some(r, _NOUNS, 0, 4), _some(r, _NOUNS, 1, 4)),
    "04.transition": _centers,
    "05.salience": _history,
    "07.instances": lambda r: (["phrase"] * len(labels := _entities(r, range(3))), labels),
    "07.ng-cardie": _phrases,
    "07.best-first": _tied_scores,
    "08.held-out": _labelled_pairs,
    "09.weight": _to_weigh,
    "09.children": lambda r: (_partition(r, size := r.randint(3, 7)), size),
    "10.labels": lambda r: (_entities(r, range(3)),),
    "11.bins": lambda r: (r.choices([0, 1], k=r.randint(2, 7)),),
    "11.instances": lambda r: (_entities(r),),
    "11.veto": lambda r: (_matrix(r, r.randint(3, 6)),),
    "12.loss": _candidates,
    "12.latent-tree": _arcs,
    "13.muc": _key_and_response,
    "13.b-cubed": _key_and_response,
    "13.ceaf": _key_and_response,
    "14.resample": _draw,
    "14.swap-test": _rivals,
    "15.relabel": lambda r: (_several(r, lambda: _several(r, lambda: r.randint(1, 6) / 10)),),
    "15.m-step": _shared_out,
    "16.span-vector": _span,
    "16.prune": _scored_spans,
    "16.memberships": _link_chances,
    "17.gap-f1": _markings,
    "17.swap": lambda r: ([tuple(word.split("/")) for word in _some(r, _TAGGED.split(), 2)],),
    "18.association": _hits,
    "18.frontier": _segments,
}
