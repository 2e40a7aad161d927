"""Trinh & Le (2018): put each candidate in the pronoun's place, and ask a language model.

*Full* scoring takes the probability of the whole text. That punishes a candidate for being rare or
long, so *partial* scoring takes only that of the words after it, given all that came before.

Departures: they trained recurrent networks and combined many, where we use one pretrained
Transformer. How a possessive and a capital letter are substituted is our own choice. We could check
only the paper's abstract.
"""

import re
from dataclasses import dataclass

from coreflib.corpora.challenges.items import Puzzle
from coreflib.errors import CoreflibError
from coreflib.language.parsing import parse
from coreflib.models.neural.pretrained import pretrained
from coreflib.tokenizing import token_starts

SMALL_LANGUAGE_MODEL = "distilbert/distilgpt2"

_DETERMINER = re.compile(r"(The|An?|My|Our|Your|His|Her|Its|Their) ")


@dataclass(frozen=True)
class Substitution:
    """A solver. `model` is the name or folder of a left-to-right model such as GPT-2."""

    model: str = SMALL_LANGUAGE_MODEL
    partial: bool = True

    def __call__(self, puzzle: Puzzle) -> int | None:
        """The index of the likelier candidate."""
        return better(*self.scores(puzzle))

    def scores(self, puzzle: Puzzle) -> list[float]:
        """Each candidate's log probability."""
        both = (self.pieces(puzzle, candidate) for candidate in puzzle.candidates)
        return [sum(p for _, p in (rest if self.partial else start + rest)) for start, rest in both]

    def pieces(self, puzzle: Puzzle, candidate: str) -> list[list[tuple[str, float]]]:
        """The word pieces up to the candidate's end, and the rest, with log probabilities."""
        tokenizer, network = pretrained(self.model, "AutoModelForCausalLM")
        import torch

        texts = [puzzle.before + substitute(puzzle, candidate), puzzle.after]
        start, rest = tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        opening = tokenizer.bos_token_id
        numbers = [tokenizer.eos_token_id if opening is None else opening, *start, *rest]
        if len(numbers) > tokenizer.model_max_length:
            raise CoreflibError(f"This text is too long for {self.model}. Cut some sentences.")
        inputs = torch.tensor(numbers, device=network.device)
        predicted = network(inputs[None, :-1]).logits[0].log_softmax(dim=-1)
        chances = predicted.gather(1, inputs[1:, None])[:, 0].tolist()
        scored = [(tokenizer.decode([n]), p) for n, p in zip(numbers[1:], chances, strict=True)]
        return [scored[: len(start)], scored[len(start) :]]


def full_scoring(model: str = SMALL_LANGUAGE_MODEL) -> Substitution:
    """The solver that scores the whole text."""
    return Substitution(model, partial=False)


def substitute(puzzle: Puzzle, candidate: str) -> str:
    """The candidate as it would be written in the pronoun's place."""
    if puzzle.pronoun[0].isupper():
        candidate = candidate[:1].upper() + candidate[1:]
    elif _DETERMINER.match(candidate) or f" {candidate.lower()}" in puzzle.text:
        candidate = candidate[:1].lower() + candidate[1:]
    return candidate + "'s" * _is_possessive(puzzle)


def better(first: float, second: float) -> int | None:
    """The index of the higher score. A tie is no answer."""
    return None if first == second else int(second > first)


def _is_possessive(puzzle: Puzzle) -> bool:
    if puzzle.pronoun.lower() != "her":
        return puzzle.pronoun.lower() in ("his", "hers", "its", "their", "theirs")
    document = parse(puzzle.text)
    tags = dict(zip(token_starts(document), (token.tag for token in document.tokens), strict=True))
    return tags.get(len(puzzle.before)) == "PRP$"
