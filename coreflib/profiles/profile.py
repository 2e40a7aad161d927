"""What a language profile is, and the English one, which every resolver has by default."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from coreflib.document import Document, Mention
from coreflib.language import NounPhrase, describe
from coreflib.language.agreement import PRONOUNS
from coreflib.mentions import parser_mentions


@dataclass(frozen=True, repr=False)
class Profile:
    """A language, as three functions of a document that has dependencies and no chains."""

    name: str
    find_mentions: Callable[[Document], Iterable[Mention]]
    describe: Callable[[Document, Iterable[Mention]], list[NounPhrase]]  # in text order
    is_scored_pronoun: Callable[[Document, Mention], bool]  # for pronoun accuracy

    def __deepcopy__(self, memo: Any) -> "Profile":
        return self  # immutable, so a cloned model can share it

    def __repr__(self) -> str:
        return f"<profile {self.name}>"


def _is_third_person_pronoun(document: Document, mention: Mention) -> bool:
    is_one_word = mention.end - mention.start == 1
    agreement = PRONOUNS.get(document.words[mention.start].lower()) if is_one_word else None
    return agreement is not None and agreement.person == 3


ENGLISH = Profile("English", parser_mentions, describe, _is_third_person_pronoun)
