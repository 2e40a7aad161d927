"""Replacing each pronoun by its chain's most informative mention, and changing nothing else.

>>> from coreflib import labelled
>>> replace_pronouns(labelled("[Ada]1 met [[her]1 aunt]2. [She]2 had lost [her]2 keys."))
"Ada met Ada's aunt. Ada's aunt had lost Ada's aunt's keys."

Only the third person is replaced, since *I am* would need another verb. A reflexive stays too:
*Ada hurt Ada* reads as if there were two of them.
"""

import re

from coreflib.applications.representatives import Chains, Representative
from coreflib.applications.spelling import Spelling, in_case_of
from coreflib.document import Document, Mention
from coreflib.language import NounPhrase
from coreflib.language.forms import POSSESSIVE_ENDINGS

_PLURAL = frozenset(["they", "them", "their", "theirs"])
_REPLACED = _PLURAL | {"he", "him", "his", "she", "her", "hers", "it", "its"}
# "My aunt" may be copied into another speaker's words, so the copy says whose aunt she is.
_REPLACED_IN_COPIES = _REPLACED | {"my", "our", "your"}
_POSSESSIVE = frozenset(["his", "hers", "its", "their", "theirs", "my", "our", "your"])
_AFTER_AN_OBJECT = frozenset(["a", "an", "the", "to", ".", ",", ";", ":", "!", "?", "”"])
_AMOUNTS = frozenset(["lot", "few", "number", "couple", "bit"])
_DEEPEST = 3  # copies within copies, as in "Ada's aunt's dog"


def replace_pronouns(document: Document) -> str:
    """The document's text, with the most informative mention in place of each pronoun."""
    substitution, pieces = _Substitution(document), [document.space_before]
    for position, token in enumerate(document.tokens):
        phrase = substitution.phrase_for(position)
        pieces += [in_case_of(token.word, phrase) if phrase else token.word, token.space_after]
    return "".join(pieces)


class _Substitution:
    def __init__(self, document: Document) -> None:
        chains = Chains(document)
        self.document, self.tokens = chains.document, chains.document.tokens
        self.spelling = Spelling(self.document)
        self.sources: dict[int, Representative] = {}  # by the position of the pronoun
        for chain, source in zip(chains.phrases, chains.representatives, strict=True):
            if source is None:
                continue
            covered = {at for p in chain if len(p.words) > 1 for at in p.mention.positions}
            for pronoun in filter(chains.is_personal_pronoun, chain):
                if pronoun.head not in covered and self._can_give_way(pronoun, source):
                    self.sources.setdefault(pronoun.head, source)
        self.sources = {at: s for at, s in self.sources.items() if not self._is_circular(at)}

    def phrase_for(self, position: int, depth: int = 0) -> str:
        """What replaces this word, if anything. `depth` counts the copies that it is inside."""
        source, pronoun = self.sources.get(position), self.tokens[position].word.lower()
        if source is None or depth == _DEEPEST:
            return ""
        if pronoun not in (_REPLACED_IN_COPIES if depth else _REPLACED):
            return ""
        phrase = self._copy(source, depth + 1)
        is_possessive = pronoun in _POSSESSIVE or (pronoun == "her" and self._determines(position))
        return phrase + self._possessive_ending(source, pronoun) if is_possessive else phrase

    def _copy(self, source: Representative, depth: int) -> str:
        """A mention as it would be written again, on one line, in the middle of a sentence."""
        core = source.core
        is_name = source.name_length == core.end - core.start == 1
        words = [
            self.phrase_for(at, depth) or self.spelling.inside_sentence(at, is_name)
            for at in core.positions
        ]
        if self._is_indefinite(core) and words[0].islower():
            words[0] = "the"  # a second "a ferry" would be another ferry
        spaces = (" " if self.tokens[at].space_after else "" for at in core.positions)
        return "".join(word + space for word, space in zip(words, spaces, strict=True)).rstrip()

    def _is_indefinite(self, core: Mention) -> bool:
        first, *rest = (self.tokens[at].word.lower() for at in core.positions)
        return first in ("a", "an", "some") and bool(rest) and rest[0] not in _AMOUNTS

    def _possessive_ending(self, source: Representative, pronoun: str) -> str:
        last = self.tokens[source.core.end - 1]
        if last.word.lower() in POSSESSIVE_ENDINGS or last.word.endswith(("'s", "’s")):
            return ""
        is_whole_group = pronoun in _PLURAL and source.phrase.head == source.core.end - 1
        is_plural = last.tag in ("NNS", "NNPS") or (is_whole_group and last.word[-2:] != "ss")
        if source.name_length and pronoun in ("his", "her", "hers"):  # whatever the tag of James
            is_plural = False
        return self.spelling.apostrophe + ("" if is_plural and last.word[-1] in "sS" else "s")

    def _determines(self, position: int) -> bool:
        """Whether this is the *her* of *her aunt*, and not that of *met her*."""
        token, following = self.tokens[position], self.document.words[position + 1 : position + 2]
        if not following or following[0].lower() in _AFTER_AN_OBJECT:
            return False
        return token.tag == "PRP$" or token.relation == "nmod:poss"

    def _is_circular(self, position: int) -> bool:
        """Whether a pronoun's copy would hold the pronoun, as in *his wife met her husband*."""
        reached = {position}
        for _ in range(_DEEPEST):
            cores = {self.sources[at].core for at in reached if at in self.sources}
            reached = {at for core in cores for at in core.positions}
            if position in reached:
                return True
        return False

    def _can_give_way(self, pronoun: NounPhrase, source: Representative) -> bool:
        """Not in *he/she* or *he-goat*, nor in *she is Ada*, which would then say nothing."""
        start, end = self.document.characters(pronoun.head, pronoun.head + 1)
        before = self.document.text[max(0, start - 2) : start]
        after = self.document.text[end : end + 2]
        is_joined = re.search(r"[^\W_][-/]?\Z", before) or re.match(r"[-/]?[^\W_]", after)
        is_defined = pronoun.relation.startswith("nsubj") and pronoun.governor == source.phrase.head
        return not is_joined and not is_defined
