"""Lappin & Leass, against hand calculations, and what the weighted resolvers share."""

import pytest

import coreflib
from coreflib import CoreflibError, Document
from coreflib.corpora import example
from coreflib.display.weights import show_weights, weight_sliders
from coreflib.models import load_model, save_model
from coreflib.rules import Hobbs
from coreflib.rules.salience import LappinLeass, Mitkov, pleonastic_pattern


def verdicts(name, index=-1, **settings):
    document = example(name)
    candidates = LappinLeass(**settings).predict(document).decisions[index].candidates
    return {document.text_of(c.mention): c.ruled_out or c.score for c in candidates}


def rows(name, **settings):
    found = LappinLeass(**settings).salience_table(example(name))
    return {row.pop("Entity"): list(row.values()) for row in found}


def test_each_position_earns_its_factors():
    assert {entity: values[0] for entity, values in rows("salience-roles").items()} == {
        "the quay": 100 + 80,
        "the owner of the ferry": 100 + 80 + 80 + 50,
        "the ferry": 100 + 50,
        "Tom": 100 + 40 + 80 + 50,
        "a key": 100 + 50 + 80 + 50,
        "a rope in the cabin": 100 + 70 + 80 + 50,
        "the cabin": 100 + 50,
    }


def test_classes_pool_and_halve_and_never_store_the_parallel_bonus():
    table = rows("sold-map")
    assert table["A sailor"] == [310, 155 + 310, 232.5]
    assert table["a map"] == [280, 140 + 280, 210 + 280]
    assert table["a dealer"] == [270, 135]
    assert verdicts("sold-map")["it"] == 210 + 35


def test_a_factor_is_earned_once_in_a_sentence():
    assert rows("salience-twice") == {"Tom": [310, 155 + 310]}


def test_an_established_entity_beats_the_last_subject():
    scores = verdicts("harbour-parcel", 2)
    assert (scores["her"], scores["A girl"]) == (310 / 8 + 310 / 4 + 270 / 2, 155 + 35)
    assert scores["a parcel"] == "gender"


def test_cataphora_is_penalised_for_that_pronoun_only():
    assert verdicts("salience-cataphora")["Ingrid"] == 310 + 35 - 175
    assert rows("salience-cataphora")["Ingrid"] == [310]


def test_a_reflexive_passes_over_a_more_salient_class():
    assert verdicts("salience-reflexive") == {"the captain": 310, "He": "principle A"}


def test_one_bound_member_rules_out_its_whole_class():
    # "his" alone would be free to corefer with "him", but it is in a class with "He".
    assert verdicts("salience-free") == {"Tom": 175, "his hand": "gender", "He": "principle B"}


def test_old_mentions_are_forgotten():
    assert verdicts("sold-map", lookback=1)["it"] == 140 + 35
    assert not LappinLeass(lookback=0).predict(example("sold-map")).chains


def test_a_tie_goes_to_the_nearer_unless_aspect_is_switched_on():
    progressive, simple = example("whale-progressive"), example("whale-simple")
    with_aspect = LappinLeass(weights={"backgrounded": -40})
    assert repr(LappinLeass().predict(progressive)) == "Erik = He"
    assert repr(with_aspect.predict(progressive)) == "Tom = He"
    assert repr(with_aspect.predict(simple)) == "Erik = He"


def test_a_salience_function_of_ones_own_decides():
    newest_only = LappinLeass(salience=lambda history, weights: -history[0][0])
    assert "A girl = She" in repr(newest_only.predict(example("harbour-parcel")))


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("It is unlikely that she sailed", "it is ADJECTIVE that S"),
        ("It may not be possible for the crew to land", "it is ADJECTIVE (for NP) to VP"),
        ("Would n't it be useful to ask", "it is ADJECTIVE (for NP) to VP"),
        ("Is n't it easier to row", "it is ADJECTIVE (for NP) to VP"),
        ("It has been assumed that he left", "it is BELIEVED that S"),
        ("It seems the tide turned", "it seems (that) S"),
        ("Fog makes it difficult to steer", "NP makes it ADJECTIVE (for NP) to VP"),
        ("It ’s time to go", "it is time to VP"),
        ("It is thanks to the pilot that we docked", "it is thanks to NP that S"),
        ("It is important", ""),
        ("It seems broken", ""),
        ("It is red and it is easy to see", ""),
        ("She made it", ""),
    ],
)
def test_pleonastic_patterns(text, pattern):
    position = text.lower().split().index("it")
    assert pleonastic_pattern(Document.from_words([text.split()]), position) == pattern


def test_the_resolver_uses_its_own_pleonastic_test():
    assert not LappinLeass().predict("The pump broke. It is important to call us.").decisions
    assert repr(LappinLeass().predict("The pump broke. It rained.")) == "The pump = It"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weights": {"subjet": 1}}, "Did you mean 'subject'"),
        ({"weights": {"subject": "80"}}, "must be a number"),
        ({"weights": {"subject": float("nan")}}, "must be a number"),
        ({"weights": [80]}, "dictionary"),
        ({"lookback": -1}, "`lookback` must be a whole number"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(CoreflibError, match=message):
        LappinLeass(**settings).predict(example("aunt"))


def test_changed_weights_are_saved(tmp_path):
    save_model(LappinLeass(weights={"parallel": 100}), tmp_path / "model.json")
    result = load_model(tmp_path / "model.json").predict(example("harbour-parcel"))
    assert "A girl = She" in repr(result)


def test_a_slider_changes_the_choice_and_the_score_and_resets():
    parcel, resolver = example("harbour-parcel"), LappinLeass()
    view = weight_sliders(resolver, parcel, 2, [parcel])
    first = view.picture.value
    assert "(4 of 4)" in first and "refers to “her”" in first
    view.sliders["parallel"].value = 100
    assert "(3 of 4)" in view.picture.value and "refers to “A girl”" in view.picture.value
    assert resolver.weights is None
    view.reset.click()
    assert view.picture.value == first


@pytest.mark.parametrize("kind", [LappinLeass, Mitkov])
def test_both_ends_of_every_slider_draw_the_still_picture(kind):
    scene = example("green-button"), "it", [example("ferry")]
    view = weight_sliders(kind(), *scene)
    assert list(view.sliders) == list(kind().all_weights())
    for name, slider in view.sliders.items():
        for slider.value in (slider.min, slider.max):  # noqa: B020
            assert view.still == show_weights(kind(weights={name: slider.value}), *scene)
        view.reset.click()


def test_sliders_need_weights():
    with pytest.raises(CoreflibError, match="no weights"):
        weight_sliders(Hobbs(), example("aunt"), 0, [example("aunt")])


@pytest.mark.needs("ontogum")
def test_accuracy_on_real_text(ontogum_dev):
    assert coreflib.evaluate("lappin-leass", ontogum_dev).pronoun_accuracy >= 0.70
