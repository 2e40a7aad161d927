"""Lesson 13's exercises: their checks, known mistakes and hints."""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import Any

from coreflib.corpora import load
from coreflib.course.exercises import Case, Construction, Function, Mistake, Value
from coreflib.metrics import b_cubed, ceaf_e, ceaf_m, muc, score
from coreflib.metrics.bcubed import b_cubed_all

Chains = list[set[str]]


def _chains(letters: str) -> Chains:
    return [set(chain) for chain in letters.split()]


_TO_PREDICT = _chains("abc de"), _chains("ab cde")
_TO_RANK = _chains("abcdef gh ij")
_PAIRS = [
    ("ab", "ab"),
    ("abc", "ab c"),  # first, as MUC's precision would divide by zero on the next
    ("ab", "a b"),
    ("abc", "ab"),
    ("abc", "a"),
    ("ab", "abx"),
    ("ab cd", "abcd"),
    ("ab cd", "cd"),
    ("abcd", "ab cd"),
    ("abc de", "ab cde"),
    ("abcd ef", "a b cd ef"),
    ("abcde f", "abcf d e"),
    ("abc defg", "ab cd fghi"),
    ("abcdefg h", "abcdh efg"),
]


def _cases() -> list[Case]:
    def shown(letters: str) -> str:
        return " ".join(f"{{{', '.join(chain)}}}" for chain in letters.split())

    return [
        Case(f"the key {shown(k)} and the response {shown(r)}.", (_chains(k), _chains(r)))
        for k, r in _PAIRS
    ]


def _pieces(chain: set[str], response: Chains) -> int:
    return sum(bool(chain & other) for other in response)


def _dice(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _size(chains: Chains) -> int:
    return sum(map(len, chains))


def _overlaps(chain: set[str], response: Chains) -> list[int]:
    return [len(chain & other) for other in response]


def _paired_ceaf(key: Chains, response: Chains, worth: Callable[..., float] = _dice) -> float:
    padded = response + [set()] * (len(key) - len(response))
    return max(sum(map(worth, key, p)) for p in permutations(padded, len(key))) / len(key)


def _greedy_ceaf(key: Chains, response: Chains) -> float:
    pairs, total = [(k, r) for k in key for r in response], 0.0
    while pairs:
        one, other = max(pairs, key=lambda pair: _dice(*pair))
        total += _dice(one, other)
        pairs = [(k, r) for k, r in pairs if k is not one and r is not other]
    return total / len(key)


def _judge_ranking(answer: Any) -> str:
    first, second = answer
    for name, response in (("first", first), ("second", second)):
        if sorted(m for chain in response for m in chain) != list("abcdefghij"):
            return f"The {name} response must have each of the letters a to j exactly once."
    one, other = (score(_TO_RANK, [set(chain) for chain in each]) for each in (first, second))
    for metric, title, wanted in (("bcub", "B³", "first"), ("ceafe", "CEAF-e", "second")):
        lead = one[metric].f1 - other[metric].f1
        if (lead if wanted == "first" else -lead) < 1e-9:
            figures = f"It gives {one[metric].f1:.1%} and {other[metric].f1:.1%}."
            return f"{title} must prefer the {wanted} response. {figures}"
    return ""


def _most_forgiving() -> str:
    keys, responses = load("classroom", "dev"), []
    for key in keys:
        *rest, second, largest = sorted(key.chains, key=len)
        responses.append(key.with_chains([*rest, second + largest]))
    report = score(keys, responses)
    return max(["muc", "bcub", "ceafm", "ceafe", "blanc", "lea"], key=lambda name: report[name].f1)


_PRECISION = "This is precision. Recall asks its question of the key's chains."
_WORTH = "A pair is worth twice its overlap over the sum of its sizes."

EXERCISES = {
    "predict": Value(
        expected=lambda: b_cubed(*_TO_PREDICT).recall,
        form="a number between 0 and 1, such as 3 / 8",
        tolerance=0.005,
        mistakes=[
            Mistake(2 / 3, "That is MUC's recall. B³ gives a share to each of the five mentions."),
            Mistake(7 / 9, "That is an average over the two chains. Average over the mentions."),
            Mistake(3 / 5, "A mention is always with itself, so even `c` earns something."),
            Mistake(11 / 3, "That is the sum of the five shares. Recall is their average."),
            Mistake(4 / 5, "`a` and `b` lose something too: `c` is no longer with them."),
        ],
        hints=[
            "How much of each mention's key chain, itself included, is in its response chain?",
            "`a` earns 2/3 and `d` earns 2/2. Add all five shares, and divide by five.",
        ],
    ),
    "muc": Function(
        reference=lambda key, response: muc(key, response).recall,
        cases=_cases,
        form="a number between 0 and 1",
        mistakes=[
            Mistake(lambda key, response: muc(key, response).precision, _PRECISION),
            Mistake(
                lambda key, response: (
                    sum(len(k) - _pieces(k, response) for k in key) / sum(len(k) - 1 for k in key)
                ),
                "A mention that the response lacks is a piece by itself.",
            ),
            Mistake(
                lambda key, response: (
                    muc(key, [*response, set().union(*key) - set().union(*response)]).recall
                ),
                "Mentions that the response lacks are not together. Each is a piece by itself.",
            ),
            Mistake(
                lambda key, response: sum(muc([k], response).recall for k in key) / len(key),
                "Add up the links of all the chains first, and divide once at the end.",
            ),
            Mistake(
                lambda key, response: (
                    sum(max(1, *_overlaps(k, response)) - 1 for k in key) / (_size(key) - len(key))
                ),
                "Every piece keeps its links, and not only the largest.",
            ),
            Mistake(
                lambda key, response: (
                    sum(n * (n - 1) for k in key for n in _overlaps(k, response))
                    / sum(len(k) * (len(k) - 1) for k in key)
                ),
                "That counts every pair. A chain of n mentions needs only n − 1 links.",
            ),
            Mistake(
                lambda key, response: 100 * muc(key, response).recall,
                "Give a share, and not a percentage.",
            ),
        ],
        hints=[
            "A response chain makes a piece of a key chain if `chain & other` is not empty.",
            "The twinless mentions of a chain are `chain - set().union(*response)`.",
        ],
    ),
    "b-cubed": Function(
        reference=lambda key, response: b_cubed(key, response).recall,
        cases=_cases,
        form="a number between 0 and 1",
        mistakes=[
            Mistake(lambda key, response: b_cubed(key, response).precision, _PRECISION),
            Mistake(
                lambda key, response: b_cubed_all(key, response).recall,
                "A mention that the response lacks earns nothing, not even for itself.",
            ),
            Mistake(
                lambda key, response: sum(b_cubed([k], response).recall for k in key) / len(key),
                "Average over the mentions, not the chains. A long chain counts for more.",
            ),
            Mistake(
                lambda key, response: (
                    b_cubed(key, response).recall
                    * _size(key)
                    / sum(n for k in key for n in _overlaps(k, response))
                ),
                "Divide by all the key's mentions, also those that the response lacks.",
            ),
            Mistake(
                lambda key, response: (
                    sum(n * (n - 1) / len(k) for k in key for n in _overlaps(k, response))
                    / _size(key)
                ),
                "A mention's share includes the mention itself.",
            ),
            Mistake(
                lambda key, response: (
                    sum(max(_overlaps(k, response)) ** 2 / len(k) for k in key) / _size(key)
                ),
                "The mentions of every piece earn their shares, and not only the largest piece's.",
            ),
        ],
        hints=[
            "For each mention of a key chain, find the response chain that holds it, if any.",
            "Its share is `len(chain & other) / len(chain)`.",
        ],
    ),
    "ceaf": Function(
        reference=lambda key, response: ceaf_e(key, response).recall,
        cases=_cases,
        form="a number between 0 and 1",
        mistakes=[
            Mistake(
                lambda key, response: ceaf_e(key, response).precision,
                "This is precision. For recall, divide by the number of key chains.",
            ),
            Mistake(
                lambda key, response: ceaf_m(key, response).recall,
                f"That counts the shared mentions, as the sequel's CEAF-m does. {_WORTH}",
            ),
            Mistake(
                partial(_paired_ceaf, worth=lambda k, r: _dice(k, r) / 2),
                f"The 2 is missing, so equal chains are worth only a half. {_WORTH}",
            ),
            Mistake(
                partial(_paired_ceaf, worth=lambda k, r: len(k & r) / len(k | r)),
                f"That divides by the size of the union. {_WORTH}",
            ),
            Mistake(
                lambda key, response: _paired_ceaf(key, response[: len(key)]),
                "When the response has more chains, its last ones may be partners too.",
            ),
            Mistake(
                lambda key, response: (
                    sum(max(_dice(k, r) for r in response) for k in key) / len(key)
                ),
                "A response chain may be the partner of one key chain only.",
            ),
            Mistake(
                lambda key, response: (
                    max(sum(map(_dice, key, p)) for p in permutations(response)) / len(key)
                ),
                "When the response has fewer chains, any of the key's may be the one left over.",
            ),
            Mistake(_greedy_ceaf, "Taking the best pair first can spoil the total. Try them all."),
        ],
        hints=[
            "Add empty sets to a copy of the response, until it has as many chains as the key.",
            "`permutations(padded, len(key))` gives every choice of partners. Take the best total.",
        ],
    ),
    "opposite": Construction(
        judge=_judge_ranking,
        mistakes=[
            Mistake((_chains("abcdef gh"), _TO_RANK), "must have each of the letters a to j"),
            Mistake((_TO_RANK, _chains("abc def gh ij")), "CEAF-e must prefer the second"),
            Mistake((_chains("abc def gh ij"), _chains("abcdef ghij")), "B³ must prefer the first"),
        ],
        hints=[
            "B³ weighs a chain by its size. CEAF-e weighs all chains alike.",
            "Damage the two short chains in the first response, and the long one in the second.",
        ],
    ),
    "forgiving": Value(
        expected=_most_forgiving,
        form='the name of one metric, such as "lea"',
        mistakes=[
            *(
                Mistake(name, "It loses only a chain or two in each document. One loses less.")
                for name in ("ceafe", "ceaf-e")
            ),
            *(
                Mistake(name, "It charges for every mention of both chains. Find the highest F1.")
                for name in ("bcub", "b3", "lea")
            ),
            Mistake("blanc", "You want the highest F1, not the lowest."),
            Mistake("mentions", "Mention detection ignores links. Choose among the other six."),
        ],
        hints=[
            "`sorted(document.chains, key=len)` puts the two longest chains last.",
            "Chains are tuples, so `+` joins two. Then call `coreflib.score(keys, responses)`.",
        ],
    ),
}
