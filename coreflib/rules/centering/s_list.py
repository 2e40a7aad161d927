"""The S-list (Strube 1998): one list of salient entities, brought up to date at every phrase.

There is no Cb, no transition and no grammatical role. What the hearer already knows comes first,
and a pronoun takes the first entry that fits. From "Never look back: an alternative to centering",
COLING-ACL. Departures:

- Strube's classes need knowledge of what can be inferred from what. We use the shallow version of
  Tetreault (2001), which goes by the determiner, and count repeated mentions as old too.
- If nothing on the list fits, we try the lists that ended the last `lookback` utterances, since
  Tetreault's evaluation looked back too. With `lookback=0` it never looks back, as in Strube.
- An utterance is a sentence, and quoted speech is not left out.

>>> from coreflib.corpora import example
>>> SList().predict(example("discount")).decisions[-1].candidates[0].note
'old, from U3'
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.centering.discourse import Discourse
from coreflib.rules.pronouns import Proposal
from coreflib.settings import at_least

STATUSES = ("old", "mediated", "new")


def update_s_list(
    s_list: Sequence[NounPhrase], phrase: NounPhrase, discourse: Discourse
) -> list[NounPhrase]:
    """The list once a phrase has been read, with one entry for each entity."""

    def rank(entry: NounPhrase) -> tuple[int, int, int]:
        return STATUSES.index(status(entry, discourse)), -entry.sentence, entry.mention.start

    return discourse.distinct(sorted([*s_list, phrase], key=rank))


def status(phrase: NounPhrase, discourse: Discourse) -> str:
    """How familiar an entity is to the hearer, judging by this mention of it."""
    if phrase.kind != "nominal" or discourse.is_repeat(phrase):
        return "old"  # evoked, or a name that the hearer is taken to know
    if phrase.words[0] in ("a", "an"):
        return "new"
    before_head = discourse.document.tokens[phrase.mention.start : phrase.head]
    has_determiner = any(token.relation in ("det", "nmod:poss") for token in before_head)
    return "mediated" if has_determiner else "old"


@dataclass(kw_only=True, eq=False, repr=False)
class SList(Resolver):
    """Resolves third-person pronouns from a list of at most `length` entities."""

    mentions: MentionSource = "parser"
    lookback: int = 20
    length: int = 5

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        discourse, length = Discourse(document, phrases), at_least(1, "length", self.length)
        earlier: deque[list[NounPhrase]] = deque(maxlen=at_least(0, "lookback", self.lookback))
        s_list: list[NounPhrase] = []
        for index, utterance in enumerate(discourse.utterances):
            for phrase in sorted(utterance, key=lambda phrase: phrase.head):
                if phrase.is_third_person_pronoun:
                    context = f"on the S-list [{' > '.join(entry.text for entry in s_list)}]"
                    yield discourse.resolve(phrase, _proposals(s_list, earlier, discourse), context)
                s_list = update_s_list(s_list, phrase, discourse)[:length]
            s_list = [entry for entry in s_list if entry.sentence == index]
            earlier.appendleft(s_list)


def _proposals(
    s_list: Sequence[NounPhrase], earlier: Sequence[Sequence[NounPhrase]], discourse: Discourse
) -> Iterator[Proposal]:
    for entry in s_list:
        yield Proposal(entry, f"{status(entry, discourse)}, from U{entry.sentence + 1}")
    for older_list in earlier:
        for entry in older_list:
            yield Proposal(entry, f"no longer on the list, from U{entry.sentence + 1}")
