"""The measurements behind lesson 18's sequel: Dutch on OpenBoek, and Hungarian zeros on KorKor."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from coreflib.corpora import load
from coreflib.document import Document, Mention
from coreflib.errors import CoreflibWarning
from coreflib.experiments import Evaluation, bootstrap, paired_test
from coreflib.experiments.evaluation import Answers, Exam, answer, with_syntax
from coreflib.experiments.pronouns import PronounResult
from coreflib.language import Agreement, NounPhrase, parse
from coreflib.models import get_model, ranker_for
from coreflib.profiles import DUTCH, ENGLISH, HUNGARIAN, Profile, detect_zeros
from coreflib.resolver import Resolver
from coreflib.rules import StringMatch, ZeroResolver

Record = dict[str, Any]

_SPLITS = ("dev", "test")
_ROLES = {"SUBJ": "subject", "OBJ": "object", "POSS": "possessor"}
_BLANKED: dict[str, Callable[[NounPhrase], NounPhrase]] = {
    "heads": lambda phrase: replace(phrase, head_lemma=phrase.words[-1], name=()),
    "kinds": lambda phrase: replace(phrase, kind="nominal"),
    "agreement": lambda phrase: replace(phrase, agreement=Agreement()),
    "roles": lambda phrase: replace(phrase, role="other", governor=None),
    "determiners": lambda phrase: replace(phrase, determiner="none"),
}


def dutch_systems() -> Record:
    """From an English resolver to a Dutch one, with predicted and with gold mentions."""
    train, classroom = load("openboek", "train"), load("classroom", "train")
    exams, in_english = _exams("openboek"), cache(_as_english)
    record: Record = {}
    for source in ("parser", "gold"):
        english = ranker_for(ENGLISH, mentions=source)
        systems = {
            "default": get_model("default").set_params(
                mentions="gold" if source == "gold" else "learned"
            ),
            "english-profile": english.fit(map(in_english, train)),
            "string-match": StringMatch(profile=DUTCH, mentions=source),
            "english-weights": ranker_for(ENGLISH).fit(classroom),
            "dutch": ranker_for(DUTCH, mentions=source).fit(train),
        }
        systems["english-weights"].set_params(profile=DUTCH, mentions=source)
        record[source] = {
            name: _dutch_scores(system, exams, in_english if system.profile is ENGLISH else None)
            for name, system in systems.items()
        }
    sizes = {split: _size(exam.keys) for split, exam in exams.items()}
    return record | {"sizes": sizes | {"train": _size(train)}, "settings": _settings("openboek")}


def dutch_profile_parts() -> Record:
    """The Dutch ranker, trained again without each part of its profile in turn."""
    train, exams = with_syntax(load("openboek", "train"), None), _exams("openboek")
    profiles = {
        "nothing": DUTCH,
        "mentions": replace(DUTCH, find_mentions=lambda d: ENGLISH.find_mentions(_as_english(d))),
        **{part: _blanked(blank) for part, blank in _BLANKED.items()},
        "descriptions": _blanked(*_BLANKED.values()),
    }
    scores = {name: _dutch_scores(ranker_for(p).fit(train), exams) for name, p in profiles.items()}
    return {"without": scores, "settings": _settings("openboek") | {"mentions": "parser"}}


def _as_english(document: Document) -> Document:
    with warnings.catch_warnings(action="ignore", category=CoreflibWarning):  # we mean it
        return parse(document)


def _blanked(*blanks: Callable[[NounPhrase], NounPhrase]) -> Profile:
    def describe(document: Document, mentions: Iterable[Mention]) -> list[NounPhrase]:
        phrases = DUTCH.describe(document, mentions)
        for blank in blanks:
            phrases = list(map(blank, phrases))
        return phrases

    return replace(DUTCH, describe=describe)


def _dutch_scores(
    system: Resolver, exams: dict[str, Exam], prepare: Callable[[Document], Document] | None = None
) -> Record:
    """Whatever a system takes the text for, its pronouns are counted as Dutch."""
    record = {}
    for split, exam in exams.items():
        texts = list(map(prepare, exam.keys)) if prepare else exam.keys
        result = exam.mark("", StringMatch(profile=DUTCH), answer(system, [], texts))
        record[split] = {"conll": result.conll, "accuracy": result.pronoun_accuracy}
        record[split] |= {"count": len(result.pronouns), "mentions": result["mentions"].f1}
    return record


def hungarian_zeros() -> Record:
    """Rules and the ranker on the corpus's own zeros, and the rule on zeros that we detect."""
    systems = {
        "untouched": StringMatch(profile=HUNGARIAN),
        "nearest": ZeroResolver(constraints=False, roles=False),
        "constraints": ZeroResolver(roles=False),
        "rule": ZeroResolver(),
        "ranker": ranker_for(HUNGARIAN).fit(load("korkor", "train")),
        "detected": ZeroResolver(),
    }
    record: Record = {}
    for split, exam in _exams("korkor").items():
        detected, results, scores = list(map(detect_zeros, exam.keys)), {}, {}
        for name, system in systems.items():
            answers = answer(system, [], detected if name == "detected" else exam.keys)
            results[name] = exam.mark(name, system, answers)
            scores[name] = _zero_scores(results[name], answers)
        record[split] = scores | {
            "ranker-lead": asdict(paired_test(results["ranker"], results["rule"], "pronouns")),
            "detection": {role: _detection(exam.keys, detected, role) for role in _ROLES.values()},
            "size": _size(exam.keys),
        }
    return record | {"settings": _settings("korkor") | {"mentions": "parser"}}


def _zero_scores(result: Evaluation, answers: Answers) -> Record:
    """Recall is over the zeros that have an antecedent, and precision over those that got one.

    A zero is `grounded` if the links from it end at a written mention of its own chain.
    """

    def share(cases: Sequence[PronounResult]) -> Record:
        estimate = bootstrap(replace(result, pronouns=cases), "pronouns")
        return asdict(estimate) | {"count": len(cases)}

    answered, grounded = [], []
    for key, decisions in zip(result.corpus, answers.decisions, strict=True):
        links = {decision.anaphor: decision.antecedent for decision in decisions}
        cases = [case for case in result.pronouns if case.document is key]
        right = {case.pronoun for case in cases if case.is_right}
        linked = [zero for zero, antecedent in links.items() if zero.zeros and antecedent]
        answered += [PronounResult(key, zero, links[zero], zero in right) for zero in linked]
        for case in cases:
            end = case.answer
            while end and end.zeros:
                end = links[end]
            is_right = any(end in chain and case.pronoun in chain for chain in key.chains)
            grounded.append(replace(case, is_right=is_right))
    by_role = {r: [c for c in result.pronouns if _role(c.pronoun) == r] for r in _ROLES.values()}
    return {
        "recall": share(result.pronouns),
        "precision": share(answered),
        "grounded": share(grounded),
        "conll": asdict(bootstrap(result)),
        "by_role": {role: share(cases) for role, cases in by_role.items()},
    }


def _role(mention: Mention) -> str:
    return _ROLES[mention.zeros[0].dependencies.partition(":")[2]] if mention.zeros else ""


def _detection(keys: Sequence[Document], detected: Sequence[Document], role: str) -> Record:
    given, found = (
        {(d.name, m) for d in documents for m in HUNGARIAN.find_mentions(d) if _role(m) == role}
        for documents in (keys, detected)
    )
    return {"given": len(given), "found": len(found), "both": len(given & found)}


def _exams(corpus: str) -> dict[str, Exam]:
    return {split: Exam(corpus, split, None, "drop", "exact") for split in _SPLITS}


def _size(keys: Sequence[Document]) -> Record:
    chains = [chain for key in keys for chain in key.chains if len(chain) > 1]
    tokens = sum(len(key.tokens) for key in keys)
    return {"documents": len(keys), "tokens": tokens, "mentions": sum(map(len, chains))}


def _settings(corpus: str) -> Record:
    split = "dev and test (our own split)"
    return {"corpus": corpus, "split": split, "singletons": "drop", "match": "exact"}


RUNS = {
    "dutch-systems": dutch_systems,
    "dutch-profile-parts": dutch_profile_parts,
    "hungarian-zeros": hungarian_zeros,
}
SLOW_RUNS = {"dutch-systems", "dutch-profile-parts"}
