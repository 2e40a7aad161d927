from functools import cache
from itertools import product
from math import exp, log

import numpy as np
import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.language.dependencies import Dependencies
from coreflib.models import HaghighiKlein2010
from coreflib.models.entity_centered import LISTS, TYPES, Mentions, Posterior, properties


@cache
def fitted(**settings):
    return HaghighiKlein2010(iterations=2, **settings).fit(coreflib.load("classroom", "train"))


def observed(name, keep=slice(None), pronouns=True):
    text = example(name)
    phrases = [p for p in fitted().phrases(text) if pronouns or p.kind != "pronoun"]
    return text, Mentions(text, phrases[keep], (2, 3))


def plain_log_probability(posterior, text, members):
    """Section 3's story of one entity and its mentions, summed over its types."""
    model, mentions = posterior.model, posterior.mentions
    place = {word[:2]: at for at, word in enumerate(mentions.words)}
    said = [{w[:2] for w in properties(Dependencies(text), mentions.phrases[i])} for i in members]
    said = [word for own in said for word in own]
    lists = [{word for word in said if word[0] == name} for name in LISTS]
    names, nouns, *others = (min(len(each), 2) for each in lists)
    total = 0
    for t in range(len(TYPES)):
        value = model.phi_[t] - 8 * sum(max(0, len(each) - 2) for each in lists)
        value += sum(model.fertility_[k, n, t] for k, n in enumerate([3 * names + nouns, *others]))
        for word in [*set().union(*lists), *(w for w in said if w[0] not in LISTS)]:
            row = posterior.rows[place[word]]
            value += (model.theta_[row, t] if row >= 0 else 0) + posterior.clashes[place[word], t]
        value -= sum(log(len(lists[LISTS.index(w[0])])) for w in said if w[0] in LISTS)
        total += exp(value)
    return log(total)


@pytest.mark.parametrize("keep", [slice(0, 7), slice(5, 12), slice(9, 16)])
@pytest.mark.slow
def test_a_wide_beam_finds_the_partition_that_brute_force_does(keep):
    text, mentions = observed("ferry", keep, pronouns=False)
    posterior = Posterior(fitted(beam=1000), mentions)
    posterior.update(referring=True, pronouns=False)
    priors = {}
    for choice in product(*(range(size) for size in mentions.sizes)):
        z = []
        for i, k in enumerate(choice):
            antecedent = mentions.options[i].antecedents[k]
            z.append(i if antecedent == i else z[antecedent])
        prior = np.prod([posterior.prior[i][k] for i, k in enumerate(choice)])
        priors[tuple(z)] = priors.get(tuple(z), 0) + prior
    entity = cache(lambda members: plain_log_probability(posterior, text, members))

    def score(z):
        members = (tuple(i for i in range(len(z)) if z[i] == e) for e in set(z))
        return log(priors[z]) + sum(map(entity, members))

    assert len(priors) > 20 and tuple(posterior.z) == max(priors, key=score)


def test_a_repeated_head_joins_its_entity_and_a_new_one_does_not():
    found = repr(fitted().predict(example("ferry")))
    assert "a wooden pier = the pier" in found and "the contract" not in found


def test_candidates_keep_to_the_papers_limits():
    _, mentions = observed("ferry")
    furthest = {"pronoun": 0, "nominal": 0, "name": 0}
    for phrase, own in zip(mentions.phrases, mentions.options, strict=True):
        earlier = [mentions.phrases[j] for j in own.antecedents]
        assert phrase.kind == "pronoun" or all(each.kind != "pronoun" for each in earlier)
        form = "name" if phrase.name else phrase.kind
        furthest[form] = max(furthest[form], phrase.sentence - earlier[0].sentence)
    assert furthest == {"pronoun": 2, "nominal": 3, "name": 5}


def test_the_parameters_are_distributions_and_follow_the_prototypes():
    model = fitted()
    assert np.exp(model.phi_).sum() == pytest.approx(1)
    assert np.exp(model.fertility_).sum(axis=1) == pytest.approx(1)
    pronouns = [at for at, entry in enumerate(model.vocabulary_) if entry.startswith("pronoun ")]
    assert np.exp(model.theta_[pronouns]).sum(axis=0) == pytest.approx(1, abs=0.01)
    for entry, name in {"pronoun she": "woman", "pronoun his": "man", "noun man": "man"}.items():
        assert TYPES[model.theta_[model.vocabulary_.index(entry)].argmax()] == name


def test_the_discourse_module_learns_that_an_indefinite_is_new():
    pi = fitted().pi_
    assert pi["nominal: new, indefinite"] > pi["nominal: new, definite"]


@pytest.mark.parametrize("settings", [{"stages": 4}, {"beam": 0}, {"reach": 2}, {"reach": (2, -1)}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(CoreflibError, match=next(iter(settings))):
        fitted(**settings)
