"""Each chain's most informative mention, and the part of it that can stand in for a pronoun."""

from collections.abc import Sequence
from typing import NamedTuple

from coreflib.document import Document, Mention
from coreflib.language import NounPhrase, describe
from coreflib.language.agreement import PRONOUNS
from coreflib.language.dependencies import Dependencies, main_relation
from coreflib.language.forms import DEMONSTRATIVES, POSSESSIVE_ENDINGS
from coreflib.language.gender import name_positions
from coreflib.language.parsing import ensure_parsed

_QUANTIFIERS = frozenset(["each", "every", "any", "no", "either", "neither"])
_OTHER_PRONOUNS = frozenset(
    """one ones oneself other others another who whom whose which what whoever whatever here there
    all both some none many few thou thee thy thine ye ya 'em em 's ’s y'all""".split()  # noqa: SIM905
).union(
    DEMONSTRATIVES,
    (a + b for a in ("some", "any", "every", "no") for b in ("one", "body", "thing")),
)
_HE_AND_SHE = frozenset(["he", "him", "his", "himself", "she", "her", "hers", "herself"])
_ASIDE_MARKS = frozenset([",", ";", ":", "(", "[", "—", "–", "--"])
_LONGEST_CORE = 8  # tokens; a longer phrase also loses its prepositional phrases


class Representative(NamedTuple):
    """The mention that says most about what a chain refers to."""

    phrase: NounPhrase
    core: Mention  # without relative clauses, appositions and a possessive ending
    name_length: int  # in words; 0 if it has no name


class Chains:
    """A document's chains, with their mentions described and their representatives chosen.

    A chain of nothing but pronouns, quantified phrases or verbs has no representative.
    """

    def __init__(self, document: Document) -> None:
        self.document = ensure_parsed(document)
        self.syntax = Dependencies(self.document)
        described = {p.mention: p for p in describe(self.document, document.mentions)}
        self.phrases = [
            [described[mention] for mention in chain if mention in described]
            for chain in document.chains
        ]
        self.representatives = [self._representative(chain) for chain in self.phrases]

    def _representative(self, chain: Sequence[NounPhrase]) -> Representative | None:
        pronouns = [phrase for phrase in chain if self.is_personal_pronoun(phrase)]
        is_person = any(pronoun.words[0] in _HE_AND_SHE for pronoun in pronouns)
        places = {pronoun.head for pronoun in pronouns}
        choices = [self._trimmed(phrase, is_person) for phrase in chain if self._describes(phrase)]
        not_circular = (each for each in choices if places.isdisjoint(each.core.positions))
        return max(not_circular, key=self._informativeness, default=None)

    def _informativeness(self, choice: Representative) -> tuple[int, bool, int, bool]:
        """The fullest name, or else the fullest description. Of equals, `max` takes the first."""
        tokens = self.document.tokens[choice.core.start : choice.core.end]
        content = sum(token.tag.startswith(("NN", "JJ", "CD", "VB", "PRP$")) for token in tokens)
        in_capitals = self.document.text_of(choice.core).isupper()
        is_whole = choice.core == choice.phrase.mention
        return (
            choice.name_length,
            not in_capitals,
            -content if choice.name_length else content,
            is_whole,
        )

    def is_personal_pronoun(self, phrase: NounPhrase) -> bool:
        """Whether it is one word such as *she*. In capitals, *US* and *IT* may be nouns."""
        is_listed = len(phrase.words) == 1 and phrase.words[0] in PRONOUNS
        may_be_noun = phrase.text in ("US", "IT") or phrase.words[0] == "mine"
        return is_listed and (phrase.kind == "pronoun" or not may_be_noun)

    def _describes(self, phrase: NounPhrase) -> bool:
        if phrase.kind == "pronoun" or self.is_personal_pronoun(phrase) or phrase.mention.gaps:
            return False
        head = self.document.tokens[phrase.head]
        is_event = head.tag.startswith("VB") and not phrase.name and head.word.islower()
        is_vague = head.word.lower() in _OTHER_PRONOUNS or phrase.words[0] in _QUANTIFIERS
        return any(map(str.isalnum, phrase.text)) and not is_event and not is_vague

    def _trimmed(self, phrase: NounPhrase, is_person: bool) -> Representative:
        tokens, head = self.document.tokens, phrase.head
        start, end = phrase.mention.start, phrase.mention.end
        last_head = self._last_conjunct(phrase)
        if phrase.name and phrase.kind != "name" and last_head == head:  # "a pilot, Tom Okafor"
            appositions = self.syntax.dependents(head, "appos")
            head = last_head = next(at for at in appositions if tokens[at].tag.startswith("NNP"))
            start = max(start, self.syntax.noun_phrase(head).start)
        is_quoted = not tokens[start].word[:1].isalnum() and tokens[start].relation == "punct"
        if not is_quoted:
            end = self._end_before(last_head, end, "acl", "appos", "advcl", "parataxis")
            if end - start > _LONGEST_CORE:
                end = self._end_before(last_head, end, "nmod")
            has_ending = end - start > 1 and tokens[end - 1].word.lower() in POSSESSIVE_ENDINGS
            if has_ending and (is_person or phrase.relation == "nmod:poss"):  # not "Macy's"
                end -= 1
        is_bare = end - start == 1 and tokens[start].word.istitle()
        if tokens[head].tag.startswith("NNP") and last_head == head:
            name = [at for at in name_positions(self.syntax, head) if start <= at < end]
            return Representative(phrase, Mention(start, end), len(name))
        return Representative(phrase, Mention(start, end), int(is_person and is_bare))

    def _last_conjunct(self, phrase: NounPhrase) -> int:
        """The parser often takes the Grace of *Ada, Grace and Tom* for an apposition."""
        heads = [phrase.head]
        if phrase.kind == "name":
            appositions = self.syntax.dependents(phrase.head, "appos")
            heads += [at for at in appositions if self.document.tokens[at].tag.startswith("NNP")]
        conjuncts = (other for head in heads for other in self.syntax.dependents(head, "conj"))
        return max(
            (at for at in conjuncts if phrase.head < at < phrase.mention.end), default=heads[0]
        )

    def _end_before(self, head: int, end: int, *relations: str) -> int:
        """Where the first aside after the head begins, or a modifier with one of the relations."""
        cuts = [end]
        for at in range(head + 1, end):
            token = self.document.tokens[at]
            if token.word in _ASIDE_MARKS or token.word in ("who", "whom", "whose", "which"):
                cuts.append(at)
            elif main_relation(token) in relations and token.tag != "CD":  # not "Apollo 11"
                cuts.append(max(head + 1, min(self.syntax.descendants(at))))
        return min(cuts)
