"""Pronoun accuracy: the measure for resolvers that handle only *he*, *she*, *it* and *they*.

Every third-person personal, possessive or reflexive pronoun with an earlier mention in its gold
chain counts. An answer is right if its head is the head of another mention of that chain. No answer
is a wrong answer. In another language, its profile says which pronouns count.
"""

from dataclasses import dataclass
from functools import partial

from coreflib.decisions import Resolution
from coreflib.document import Chain, Document, Mention
from coreflib.language.dependencies import Dependencies
from coreflib.language.tagsets import check_language
from coreflib.profiles import ENGLISH, Profile


@dataclass(frozen=True)
class PronounResult:
    """One pronoun of the key, and how a resolver fared on it."""

    document: Document
    pronoun: Mention
    answer: Mention | None
    is_right: bool

    @property
    def word(self) -> str:
        """The pronoun in lower case."""
        return self.document.text_of(self.pronoun).lower()


def judge_pronouns(
    key: Document, resolution: Resolution, profile: Profile = ENGLISH
) -> list[PronounResult]:
    """The result for each pronoun that counts, in text order."""
    check_language(resolution.document, profile.name)
    syntax = Dependencies(resolution.document)
    counts = partial(profile.is_scored_pronoun, resolution.document)
    answers = {decision.anaphor: decision.antecedent for decision in resolution.decisions}

    def head(mention: Mention) -> int | Mention:
        return syntax.head(mention) if mention.end > mention.start else mention

    results = {}
    for chain in key.chains:
        mentions = sorted({m for m in chain if m.end > m.start or counts(m)})
        heads = set(map(head, mentions))
        for mention in filter(counts, mentions[1:]):
            answer = answers.get(mention)
            is_right = (
                answer is not None and head(answer) in heads and head(answer) != head(mention)
            )
            results[mention] = PronounResult(key, mention, answer, is_right)
    return [results[mention] for mention in sorted(results)]


def written_mentions(chain: Chain) -> list[Mention]:
    """A chain's distinct mentions in text order, without those that are only a zero."""
    return sorted({mention for mention in chain if mention.end > mention.start})
