"""A tiny encoder in a folder, so that most of these tests need no download."""

import string

import numpy as np
import pytest

import coreflib
from coreflib.models.neural.pretrained import has_extra
from tests.conftest import skip


def pytest_runtest_setup(item):
    if not has_extra() and "without_the_extra" not in item.name:
        skip("needs the neural extra: run `python course.py neural`")


def write_encoder(folder, seed=0):
    """Its pieces are single characters, and its weights are the same on every machine."""
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    core = Tokenizer(models.WordPiece({p: k for k, p in enumerate(pieces)}, unk_token="[UNK]"))
    core.normalizer, core.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.BertPreTokenizer()
    core.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    special = {"unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, model_max_length=128, **special)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 128}
    network = BertModel(
        BertConfig(vocab_size=len(pieces), num_hidden_layers=2, num_attention_heads=2, **sizes)
    )
    random = np.random.RandomState(seed)  # whose numbers NumPy promises never to change
    for name, weights in sorted(network.named_parameters()):
        if "LayerNorm" not in name:
            weights.data = torch.tensor(random.randint(-64, 65, weights.shape) / 128).float()
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def few():
    return coreflib.load("classroom", "train", sample=3)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFLIB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
