import coreflib
from coreflib.features import get_features
from coreflib.features.other import Anaphoricity
from coreflib.learning.instances import TrainingText
from coreflib.mentions import unlabelled_text
from tests.features.examples import pair_in

PRONOUN = "[Ada]1 bought [a boat]2. [She]1 smiled."
INDEFINITE = "[Ada]1 smiled. [A dog]1 barked."


def value(text, statistic):
    [feature] = get_features("anaphoricity")
    return feature(pair_in(text), {Anaphoricity: statistic}).item()


def test_anaphoricity():
    keys = coreflib.load("classroom", "train", sample=10)
    trained = Anaphoricity.fit([TrainingText.of(k, unlabelled_text(k).phrases) for k in keys])
    assert value(PRONOUN, trained) > 0.5 > 0.2 > value(INDEFINITE, trained)


def test_anaphoricity_is_unknown_without_training_data():
    assert value(PRONOUN, Anaphoricity.fit([])) == 0.5
