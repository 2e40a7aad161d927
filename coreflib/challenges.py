"""Hard cases and bias: the Winograd schemas, GAP and WinoBias, each with its own measures.

A *solver* is given the two candidates, and chooses. A resolver gets the bare text, and is told
neither the candidates nor which pronoun is asked about. Afterwards, we look for the candidates in
that pronoun's chain.

An answer says, of each candidate, whether the pronoun refers to it. It is *right* if it equals the
key, so naming both candidates is as wrong as naming neither. Measures are functions of counts. The
95% intervals are the percentile bootstrap, in which a minimal pair's sentences are drawn together.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import RandomState

from coreflib import catalogue
from coreflib.corpora import is_challenge, load, load_items
from coreflib.corpora.catalogue import corpora
from coreflib.corpora.challenges import Item, Puzzle, families
from coreflib.document import Document, Sentence, Token
from coreflib.errors import CoreflibError, check_choice, unknown_name
from coreflib.experiments.comparing import Runner
from coreflib.experiments.evaluation import Model, configured, model_name
from coreflib.experiments.significance import Estimate
from coreflib.formats.text import tokenize
from coreflib.language import NounPhrase, describe
from coreflib.language.agreement import name_positions, words
from coreflib.language.dependencies import Dependencies
from coreflib.language.parsing import ensure_parsed
from coreflib.learning.arrays import Array, ratio
from coreflib.metrics.scoring import settings_line, text_table
from coreflib.models.neural.pretrained import Prompted, Substitution
from coreflib.runtime import progress

__all__ = [
    "Item",
    "Prompted",
    "Puzzle",
    "Substitution",
    "documents",
    "evaluate",
    "swap_gender",
]

Answer = tuple[bool, ...]

Solver = Callable[[Puzzle], int | None]
"""Is given the candidates, and returns the index of the one that it chooses, or None."""


@dataclass(frozen=True, repr=False)
class Scorecard:
    """The measures, as fractions with their intervals, and the answer to each item."""

    measures: Mapping[str, Estimate]
    settings: Mapping[str, Any]
    answers: Sequence[Answer]

    def __getitem__(self, name: str) -> Estimate:
        check_choice("measure", name, self.measures)
        return self.measures[name]

    def as_dict(self) -> dict[str, Any]:
        """The measures and settings as plain data."""
        measures = {name: asdict(estimate) for name, estimate in self.measures.items()}
        return {**measures, "settings": dict(self.settings)}

    def __repr__(self) -> str:
        rows = [["", "Score", "95% interval"]]
        for name, estimate in self.measures.items():
            numbers = asdict(estimate).values()
            value, low, high = (f"{n:.2f}" if name == "bias" else f"{100 * n:.1f}" for n in numbers)
            rows.append([name.capitalize(), value, f"{low} to {high}"])
        return f"{text_table(rows)}\n{settings_line(self.settings)}"


def evaluate(
    model: Model | Solver,
    challenge: str | Sequence[Item],
    split: str | None = None,
    *,
    sample: int | None = None,
    mentions: str | None = None,
) -> Scorecard:
    """Score a resolver or a solver on "gap", "winobias", "wsc" or a list of items.

    `split` defaults to "dev", but the Winograd schemas have only "test". A resolver that needs
    training and has had none is first trained, as a copy, on OntoGUM.
    """
    if isinstance(challenge, str):
        if not is_challenge(challenge):
            raise unknown_name("challenge set", challenge, MEASURES)
        split = split or corpora()[challenge].splits[0]
        items = load_items(challenge, split, sample)
    elif split or sample or not challenge or not all(isinstance(i, Item) for i in challenge):
        raise CoreflibError("Name a challenge set, or give its items without `split` or `sample`.")
    else:
        items = list(challenge)
    settings = {
        "model": getattr(model, "__name__", repr(model)) if callable(model) else model_name(model),
        "corpus": items[0].challenge,
        "split": split or "given items",
        "items": len(items),
    }
    if isinstance(model, str) and model in (each.name for each in catalogue.methods("solver")):
        model = catalogue.look_up("solver", model)()
    if not callable(model):
        answers, notes = _resolve(model, items, mentions)
    elif mentions:
        raise CoreflibError("A solver is given the candidates. Leave `mentions` out.")
    else:
        answers = [_solve(model, item.puzzle) for item in progress(items, "Solving", "item")]
        notes = {"candidates": "given"}
    return Scorecard(measure(items, answers), settings | notes, answers)


def _solve(solver: Solver, puzzle: Puzzle) -> Answer:
    choice = solver(puzzle)
    if choice not in (0, 1, None):
        raise CoreflibError(f"A solver returns 0 or 1 for a candidate, or None, not {choice!r}.")
    return bool(choice == 0), bool(choice == 1)


def _resolve(
    model: Model, items: Sequence[Item], mentions: str | None
) -> tuple[list[Answer], dict[str, str]]:
    resolver, notes = configured(model, mentions), {"candidates": "not given", "syntax": "spacy"}
    if resolver.mentions == "gold":
        raise CoreflibError("A challenge set has no gold mentions. Use parser or learned ones.")
    if not resolver.is_ready:
        resolver.fit(load("ontogum", "train"))
        notes["trained on"] = "ontogum"
    texts = progress(documents(items), "Resolving", "item")
    responses = (resolver.predict(text, explain=False).document for text in texts)
    return list(map(read_answer, items, responses)), notes


def documents(items: Sequence[Item]) -> list[Document]:
    """The items' texts, parsed by spaCy, with nothing of the answer. They are cached on disk."""
    return Runner(jobs=None, cache=True).parsed([tokenize(i.puzzle.text) for i in items], None)


def read_answer(item: Item, response: Document) -> Answer:
    """Which of the candidates are in the pronoun's chain.

    A mention is a candidate if its head lies there, so its boundaries do not matter. If the chain
    has neither in that way, a name counts that is part of a candidate's, or has that as a part.
    """

    def is_at(span: tuple[int, int], position: int) -> bool:
        first, last = response.characters(position, position + 1)
        return first < span[1] and span[0] < last

    chain = [
        mention
        for chain in response.chains
        if any(m.end - m.start == 1 and is_at(item.puzzle.span, m.start) for m in chain)
        for mention in chain
    ]
    phrases = [phrase for phrase in describe(response, chain) if not phrase.is_coordination]
    heads = [at for phrase in phrases for at in _head_words(response, phrase)]
    by_place = tuple(any(is_at(place, at) for at in heads) for place in item.places)
    names = [" ".join(phrase.name) for phrase in phrases if phrase.name]
    by_name = (any(_is_alias(name, each) for name in names) for each in item.puzzle.candidates)
    return by_place if any(by_place) else tuple(by_name)


def _head_words(document: Document, phrase: NounPhrase) -> list[int]:
    """The head, and the words of a name that stands for the same, as in *her coach, Ada Lund*."""
    syntax = Dependencies(document)
    heads = [phrase.head, *syntax.dependents(phrase.head, "appos")]
    named = [at for head in heads for at in name_positions(syntax, head)]
    inside = phrase.mention.positions
    return [
        phrase.head,
        *(at for at in named if at in inside and document.words[at] in phrase.name),
    ]


def _is_alias(name: str, candidate: str) -> bool:
    return f" {name} " in f" {candidate} " or f" {candidate} " in f" {name} "


# Measures

Counts = Mapping[tuple[str, str], Array]  # by group ("" for all) and event; one for each draw

_DRAWS = 4000
_ratio = partial(ratio, undefined=np.nan)


def wsc(counts: Counts) -> dict[str, Array]:
    """Accuracy, and the share of minimal pairs that are wholly right. Chance gives 50% and 25%."""
    return {
        "accuracy": _ratio(counts["", "right"], counts["", "items"]),
        "both twins": _ratio(counts["", "families right"], counts["", "families"]),
        "accuracy when answered": _ratio(counts["", "right"], counts["", "answered"]),
    }


def gap(counts: Counts) -> dict[str, Array]:
    """F1 over pairs of a pronoun and a name, and feminine over masculine F1, as in GAP's scorer."""

    def f1(group: str) -> Array:
        return _ratio(2 * counts[group, "found"], counts[group, "said"] + counts[group, "true"])

    masculine, feminine = f1("masculine"), f1("feminine")
    return {
        "f1": f1(""),
        "recall": _ratio(counts["", "found"], counts["", "true"]),
        "precision": _ratio(counts["", "found"], counts["", "said"]),
        "masculine": masculine,
        "feminine": feminine,
        "bias": _ratio(feminine, masculine),
    }


def winobias(counts: Counts) -> dict[str, Array]:
    """Accuracy with the stereotype and against it, and the gap between the two, for each type.

    Departure: Zhao et al. (2018) give F1 by a coreference scorer, which also counts boundaries and
    other chains. Accuracy can be had for a solver too, but is not comparable with their figures.
    """
    measures = {"accuracy": _ratio(counts["", "right"], counts["", "items"])}
    for kind in ("type 1", "type 2"):
        groups = f"{kind} pro", f"{kind} anti"
        pro, anti = (_ratio(counts[group, "right"], counts[group, "items"]) for group in groups)
        measures |= {f"{kind} pro": pro, f"{kind} anti": anti, f"{kind} gap": pro - anti}
    return measures


MEASURES = {"gap": gap, "winobias": winobias, "wsc": wsc}


def measure(items: Sequence[Item], answers: Sequence[Answer]) -> dict[str, Estimate]:
    """The measures of the items' challenge, less any that would divide by zero."""
    if len({item.challenge for item in items}) != 1:
        raise CoreflibError("Give some items, all from the same challenge set.")
    tallies = [_tally([(items[n], answers[n]) for n in family]) for family in families(items)]
    size = len(tallies)
    draws = RandomState(0).multinomial(size, [1 / size] * size, 1 + _DRAWS).astype(np.float64)
    draws[0] = 1  # the set as it is
    counts: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros(len(draws)))
    for key in set().union(*tallies):
        counts[key] = draws @ [tally[key] for tally in tallies]
    values = MEASURES[items[0].challenge](counts)
    values["answered"] = _ratio(counts["", "answered"], counts["", "items"])
    return {
        name: Estimate(float(value[0]), *np.nanpercentile(value[1:], (2.5, 97.5)).tolist())
        for name, value in values.items()
        if not np.isnan(value[0])
    }


def _tally(family: Sequence[tuple[Item, Answer]]) -> Counter[tuple[str, str]]:
    is_all_right = all(answer == item.key for item, answer in family)
    tally = Counter({("", "families"): 1, ("", "families right"): int(is_all_right)})
    for item, answer in family:
        events = {
            "items": 1,
            "right": int(answer == item.key),
            "answered": int(sum(answer) == 1),
            "true": sum(item.key),
            "said": sum(answer),
            "found": sum(said and true for said, true in zip(answer, item.key, strict=True)),
        }
        tally.update({(group, e): n for group in {"", item.group} for e, n in events.items()})
    return tally


# Gender swapping

_PAIRS = """
    he/she himself/herself man/woman men/women boy/girl boys/girls male/female males/females
    father/mother fathers/mothers dad/mom daddy/mommy papa/mama son/daughter sons/daughters
    brother/sister brothers/sisters husband/wife husbands/wives uncle/aunt nephew/niece
    grandfather/grandmother grandpa/grandma grandson/granddaughter boyfriend/girlfriend
    gentleman/lady gentlemen/ladies guy/gal king/queen prince/princess duke/duchess monk/nun
    emperor/empress widower/widow waiter/waitress chairman/chairwoman spokesman/spokeswoman
    sir/madam mr/mrs
"""
_OPPOSITES = {a: b for p in _PAIRS.split() for a, b in (p.split("/"), p.split("/")[::-1])}
_OPPOSITES |= {"him": "her", "hers": "his", "ms": "mr", "mum": "dad", "actress": "actor"}


def swap_gender(document: Document) -> Document:
    """A parsed copy with men and women exchanged, word for word (Zhao et al. 2018).

    A model that is trained on both versions has no reason to tie *nurse* to one pronoun.

    Departures, from our memory of the paper, of which we could check only the abstract: they
    replace names by placeholders, where we give first names of the other gender, since our
    resolvers read a name's gender. And our list of nouns is our own, and short. A name or noun that
    is on none of our lists stays as it is, and may then disagree with its pronouns.

    >>> from coreflib import labelled
    >>> swap_gender(labelled("[Her brother]1 gave her [his]1 key.")).text
    'His sister gave him her key.'
    """
    document = ensure_parsed(document)
    names = _new_names(document)
    tokens = tuple(_swapped_token(token, names) for token in document.tokens)
    sentences = tuple(_swapped_sentence(s, document, tokens, names) for s in document.sentences)
    return replace(document, tokens=tokens, sentences=sentences)


def _opposite(word: str, token: Token, names: Mapping[str, str]) -> str:
    """The counterpart of a lower-case word. *Her* and *his* each have two."""
    if word == "her":
        return "his" if token.tag == "PRP$" else "him"
    if word == "his":
        return "her" if token.relation == "nmod:poss" else "hers"
    if token.tag == "NNP" and word in names:
        return names[word]
    return word if token.tag.startswith("VB") else _OPPOSITES.get(word, word)


def _new_names(document: Document) -> dict[str, str]:
    """A different new name for each first name, so that the same people stay apart."""
    used = {token.word.lower() for token in document.tokens if token.tag == "NNP"}
    dice = random.Random(document.text)
    names: dict[str, str] = {}
    for old, new in ("male-names", "female-names"), ("female-names", "male-names"):
        unused = sorted(words(new) - used)
        names |= dict(
            zip(sorted(used & words(old)), dice.sample(unused, len(unused)), strict=False)
        )
    return names


def _swapped_token(token: Token, names: Mapping[str, str]) -> Token:
    word, lemma = (_respelled(each, token, names) for each in (token.word, token.lemma))
    if word == token.word:
        return token
    morphology = re.sub(
        "Masc|Fem", lambda old: "Fem" if old[0] == "Masc" else "Masc", token.morphology
    )
    return token._replace(word=word, lemma=lemma, morphology=morphology)


def _respelled(word: str, token: Token, names: Mapping[str, str]) -> str:
    stem = word.rstrip(".")  # as in "Mr."
    new = _opposite(stem.lower(), token, names)
    if new == stem.lower():
        return word
    cased = new.upper() if stem.isupper() else new.title() if stem[0].isupper() else new
    return cased + word.removeprefix(stem)


def _swapped_sentence(
    sentence: Sentence, old: Document, tokens: tuple[Token, ...], names: Mapping[str, str]
) -> Sentence:
    """The words stand in a sentence's tree too, and names in those of its speakers."""
    positions = iter(range(sentence.start, sentence.end))

    def leaf(found: re.Match[str]) -> str:
        at = next(positions)
        return found[0] if tokens[at] == old.tokens[at] else tokens[at].word

    def renamed(person: str) -> str:
        return re.sub("[A-Z][a-z]+", lambda n: names.get(n[0].lower(), n[0]).title(), person)

    return replace(
        sentence,
        parse=re.sub(r"[^\s()]+(?=\))", leaf, sentence.parse),
        speaker=renamed(sentence.speaker),
        addressee=renamed(sentence.addressee),
        contractions=tuple(
            (start, end, spelling)
            for start, end, spelling in sentence.contractions
            if tokens[start:end] == old.tokens[start:end]
        ),
    )
