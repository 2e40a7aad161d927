"""Asking an instruction-tuned model which candidate a pronoun refers to.

The model writes nothing. We read off how likely it would be to reply with each option, so there is
always an answer. Small models favour an option for its place in the list, so the question is put in
both orders, and the two probabilities are averaged.
"""

from dataclasses import dataclass

from coreflib.corpora.challenges.items import Puzzle
from coreflib.models.neural.pretrained import pretrained
from coreflib.models.neural.substitution import better

SMALL_INSTRUCTED_MODEL = "google/flan-t5-small"

PROMPT = """{before}*{pronoun}*{after}
In this text, who or what does *{pronoun}* refer to?
A: {first}
B: {second}
Answer A or B."""


@dataclass(frozen=True)
class Prompted:
    """A solver. `model` is the name or folder of an encoder-decoder model such as Flan-T5."""

    model: str = SMALL_INSTRUCTED_MODEL

    def __call__(self, puzzle: Puzzle) -> int | None:
        """The index of the likelier candidate."""
        return better(*self.scores(puzzle))

    def scores(self, puzzle: Puzzle) -> list[float]:
        """Each candidate's probability, averaged over the two orders."""
        listed_first, listed_second = self.by_order(puzzle)
        chance = (listed_first + listed_second) / 2
        return [chance, 1 - chance]

    def prompts(self, puzzle: Puzzle) -> list[str]:
        """The question, with the candidates in their order and then the other way round."""
        parts = {"before": puzzle.before, "pronoun": puzzle.pronoun, "after": puzzle.after}
        orders = puzzle.candidates, puzzle.candidates[::-1]
        return [PROMPT.format(**parts, first=first, second=second) for first, second in orders]

    def by_order(self, puzzle: Puzzle) -> list[float]:
        """The probability of the puzzle's first candidate when it is option A, and when it is B."""
        tokenizer, network = pretrained(self.model, "AutoModelForSeq2SeqLM")
        import torch

        inputs = tokenizer(self.prompts(puzzle), return_tensors="pt", padding=True, verbose=False)
        letters = [tokenizer.encode(letter, add_special_tokens=False)[0] for letter in "AB"]
        start = torch.full((2, 1), network.config.decoder_start_token_id, device=network.device)
        logits = network(**inputs.to(network.device), decoder_input_ids=start).logits
        return logits[:, 0, letters].softmax(dim=-1).diagonal().tolist()
