"""The Dutch profile, and keeping each resolver to its own language."""

import json
from dataclasses import replace

import pytest
from sklearn.base import clone

import coreflib
from coreflib import CoreflibError, Mention, formats
from coreflib.corpora import example
from coreflib.errors import CoreflibWarning
from coreflib.language import Gender, Number
from coreflib.language.parsing import ensure_parsed
from coreflib.models import get_model, load_model, ranker_for, save_model
from coreflib.profiles import DUTCH, ENGLISH
from coreflib.rules import StringMatch

FARMER = example("dutch-farmer")

# "Mrs Anna Smit and the son of the baker, who laughed, she saw." The subject comes last.
NESTED = """
Mevrouw N[soort,ev,basis,zijd,stan] (TOP(SMAIN(CONJ(NP*
Anna SPEC[deeleigen] (MWU*
Smit SPEC[deeleigen] *))
en VG[neven] *
de LID[bep,stan,rest] (NP*
zoon N[soort,ev,basis,zijd,stan] *
van VZ[init] (PP*
de LID[bep,stan,rest] (NP*
bakker N[soort,ev,basis,zijd,stan] *))
die VNW[betr,pron,stan,vol,persoon,getal] (REL*
lachte WW[pv,verl,ev] (SSUB*))))
zag WW[pv,verl,ev] *
zij VNW[pers,pron,nomin,vol,3v,ev,fem] *))
"""


def described(document):
    phrases = StringMatch(profile=DUTCH).phrases(ensure_parsed(document))
    return {phrase.text: phrase for phrase in phrases}


def test_mentions_heads_and_roles_come_from_the_tree():
    rows = (f"x 0 {n} {row} - - - - * -" for n, row in enumerate(NESTED.strip().splitlines()))
    [document] = formats.read("\n".join(rows), "conll")
    found = {t: (p.head_lemma, p.kind, p.role) for t, p in described(document).items()}
    assert found == {
        "Mevrouw Anna Smit en de zoon van de bakker": ("mevrouw", "nominal", "object"),
        "Mevrouw Anna Smit": ("smit", "name", "object"),
        "de zoon van de bakker": ("zoon", "nominal", "other"),
        "de bakker": ("bakker", "nominal", "modifier"),
        "die": ("die", "pronoun", "other"),
        "zij": ("zij", "pronoun", "subject"),
    }
    assert described(document)["Mevrouw Anna Smit"].agreement.gender is Gender.FEMININE


def test_gender_is_grammatical_except_for_people():
    phrases = described(FARMER)

    def clash(one, other):
        return phrases[one].agreement.clash(phrases[other].agreement)

    assert (clash("een mand", "Hij"), clash("het meisje", "Zij")) == ("", "")
    assert (clash("zijn paard", "Hij"), clash("het meisje", "zijn")) == ("gender", "gender")
    assert phrases["appels"].agreement.number is Number.PLURAL
    determiners = [phrases[text].determiner for text in ("De boer", "een mand", "appels")]
    assert determiners == ["definite", "indefinite", "none"]
    assert phrases["zijn"].role == "possessor"


def test_a_dutch_model_is_saved_with_its_profile_and_scored_on_dutch_pronouns(tmp_path):
    model = clone(get_model("dutch-ranker")).set_params(penalty=0.01).fit([FARMER])
    save_model(model, tmp_path / "dutch.json")
    loaded = load_model(tmp_path / "dutch.json")
    assert loaded.profile is DUTCH and loaded.predict(FARMER) == model.predict(FARMER)
    loaded.training_digests = ()  # there is one Dutch example, and it must fit that perfectly
    result = coreflib.evaluate(loaded, [FARMER], syntax="corpus")
    assert [pronoun.word for pronoun in result.pronouns] == ["zij", "hij", "haar", "zijn"]
    assert result.conll == result.pronoun_accuracy == 1
    with pytest.raises(CoreflibError, match="reads only English"):
        result.disclosure()


def test_a_ranker_that_was_saved_without_a_profile_is_english(tmp_path):
    path, ferry = tmp_path / "english.json", example("ferry")
    model = ranker_for(ENGLISH).fit([ferry])
    save_model(model, path)
    content = json.loads(path.read_text())
    del content["settings"]["profile"]
    path.write_text(json.dumps(content))
    assert load_model(path).predict(ferry) == model.predict(ferry)


@pytest.mark.parametrize("model", ["default", "hobbs", "sieve", "mention-ranker"])
@pytest.mark.parametrize(
    ("name", "fix"), [("dutch-farmer", "dutch-ranker"), ("hungarian-book", "hungarian-zeros")]
)
def test_an_english_resolver_refuses_and_names_the_fix(model, name, fix):
    with pytest.raises(CoreflibError, match=f"reads only English.*{fix}"):
        get_model(model).fit([example(name)]).predict(example(name))


def test_the_dutch_ranker_refuses_what_it_cannot_read():
    model = get_model("dutch-ranker")
    with pytest.raises(CoreflibError, match="has no Dutch tags"):
        model.fit([example("ferry")])
    with pytest.raises(CoreflibError, match="parser or gold"):
        clone(model).set_params(mentions="learned").fit([FARMER])
    treeless = replace(FARMER, sentences=tuple(replace(s, parse="") for s in FARMER.sentences))
    with pytest.raises(CoreflibError, match="needs a tree"):
        model.fit([treeless])


def test_parsing_dutch_as_english_is_allowed_with_a_warning():
    with pytest.warns(CoreflibWarning, match="is Dutch"):
        assert coreflib.parse(FARMER).tokens[0].tag != FARMER.tokens[0].tag


def test_a_profile_of_ones_own_decides_the_mentions_and_the_pronouns_that_count():
    def every_she(document):
        return [Mention(at, at + 1) for at, word in enumerate(document.words) if word == "She"]

    text = coreflib.labelled("[Ada]1 met [Tom]2. [She]1 waved. [He]2 left. [She]1 sat.")
    mine = replace(
        ENGLISH,
        name="Mine",
        find_mentions=every_she,
        is_scored_pronoun=lambda document, mention: mention in every_she(document),
    )
    result = coreflib.evaluate(StringMatch(profile=mine), [text])
    assert [pronoun.is_right for pronoun in result.pronouns] == [False, True]


@pytest.mark.needs("openboek")
def test_most_of_openboeks_mentions_are_found():
    [key] = coreflib.load("openboek", "dev")
    found = set(DUTCH.find_mentions(ensure_parsed(key).without_annotation()))
    assert len(found & set(key.mentions)) > 0.8 * len(key.mentions) > 0.6 * len(found)
