from dataclasses import replace

import pytest

from coreflib import CoreflibError
from coreflib.challenges import Prompted, Puzzle, Substitution
from coreflib.models.neural.pretrained import pretrained, substitute

PUZZLE = Puzzle.written("The dog saw the tree, and [it] barked loudly.", "The dog", "The tree")


@pytest.mark.parametrize(
    ("text", "candidate", "expected"),
    [
        ("A dog ran, as [it] does.", "The dog", "the dog"),
        ("A dog ran. [It] fell.", "the dog", "The dog"),
        ("I fed ants, as [they] bit.", "Ants", "ants"),
        ("Ada came, and I thanked [her].", "Ada", "Ada"),
        ("Ada came, and I took [her] coat.", "Ada", "Ada's"),
        ("Tom lost [his] map.", "Tom", "Tom's"),
    ],
)
def test_substitution(text, candidate, expected):
    assert substitute(Puzzle.written(text, candidate, "other"), candidate) == expected


@pytest.mark.needs("distilbert/distilgpt2")
def test_scores_agree_with_the_networks_own_loss():
    tokenizer, network = pretrained("distilbert/distilgpt2", "AutoModelForCausalLM")

    def log_probability(text):
        numbers = tokenizer(tokenizer.bos_token + text, return_tensors="pt")["input_ids"]
        numbers = numbers.to(network.device)
        return -network(numbers, labels=numbers).loss.item() * (numbers.shape[1] - 1)

    start = "The dog saw the tree, and the tree"
    whole = log_probability(f"{start} barked loudly.")
    assert Substitution(partial=False).scores(PUZZLE)[1] == pytest.approx(whole, abs=0.01)
    rest = whole - log_probability(start)
    assert Substitution().scores(PUZZLE)[1] == pytest.approx(rest, abs=0.01)
    assert Substitution()(PUZZLE) == 0
    assert Substitution()(replace(PUZZLE, after="")) is None
    with pytest.raises(CoreflibError, match="too long"):
        Substitution()(replace(PUZZLE, after=" and so on" * 400))


@pytest.mark.needs("google/flan-t5-small")
def test_a_prompt_is_scored_as_the_network_would_reply_and_in_no_order():
    tokenizer, network = pretrained("google/flan-t5-small", "AutoModelForSeq2SeqLM")
    solver = Prompted()
    for prompt, chance, own in zip(
        solver.prompts(PUZZLE), solver.by_order(PUZZLE), "AB", strict=True
    ):
        inputs = tokenizer(prompt, return_tensors="pt").to(network.device)
        reply = tokenizer.decode(network.generate(**inputs, max_new_tokens=1)[0, -1])
        assert reply in ("A", "B") and (reply == own) == (chance > 0.5)
    turned = replace(PUZZLE, candidates=PUZZLE.candidates[::-1])
    assert solver.scores(turned)[::-1] == pytest.approx(solver.scores(PUZZLE), abs=1e-4)
