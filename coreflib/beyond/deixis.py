"""Discourse deixis: in *The ferry sank. That surprised nobody*, the antecedent is a clause.

This baseline is our own. It is given no mentions and no chains: most of the clauses that GUM
marks are antecedents, so they would give the answer away. It builds its candidates from the parse.
"""

from collections.abc import Iterable, Iterator, Sequence

from coreflib.beyond.linker import Answers, Linker, answers_of
from coreflib.beyond.text import Text, rounded
from coreflib.decisions import Resolution
from coreflib.document import Document, Mention
from coreflib.heads import upwards
from coreflib.language.dependencies import Dependencies, is_punctuation, main_relation
from coreflib.metrics import Score, deixis_layer, mention_detection, score
from coreflib.metrics.report import CONLL_METRICS
from coreflib.partitions import transitive_closure

WINDOW = 3  # sentences
_NO_CLAUSES = ("aux", "cop", "amod", "case", "compound", "fixed", "discourse", "reparandum")
_OUTSIDE_CLAUSE = ("cc", "discourse", "vocative", "parataxis", "reparandum", "nsubj:outer")


class DiscourseDeixis(Linker):
    """Links *this*, *that*, *it* and the like of *this problem* to an earlier clause."""

    kind = "discourse deixis"
    reason = "to what the clause says"
    least_probability = 0.2

    def suspects(self, text: Text) -> Iterable[Mention]:
        return text.phrases

    def signs(self, text: Text, anaphor: Mention) -> Iterator[str]:
        phrase, form = text.phrases[anaphor], _form(text, anaphor)
        yield form
        yield f"{form} as {phrase.relation}"
        yield f"head “{phrase.head_lemma}”"
        yield f"depends on “{text.lemma(phrase.governor)}”"
        yield f"{phrase.role} of “{text.lemma(phrase.governor)}”"
        start = text.document.sentences[phrase.sentence].start
        yield f"{form} after {rounded(anaphor.start - start)} words"
        if phrase.governor is not None:
            yield f"{form} under {text.document.tokens[phrase.governor].tag}"
        rivals = text.document.tokens[max(0, anaphor.start - 15) : anaphor.start]
        yield f"{form} after {rounded(sum(token.tag == 'NN' for token in rivals))} singular nouns"
        if any(token.lemma == "it" for token in rivals):
            yield f"{form} after “it”"
        if phrase.head_lemma in map(text.lemma, range(max(0, anaphor.start - 60), anaphor.start)):
            yield f"{form}, its head seen lately"

    def candidates(self, text: Text, anaphor: Mention) -> Iterator[Mention]:
        document, syntax = text.document, text.syntax
        first = document.sentences[max(0, document.sentence_of(anaphor.start) - WINDOW)].start
        for head in reversed(range(first, anaphor.start)):
            token = document.tokens[head]
            is_predicate = token.tag.startswith("VB") or syntax.dependents(head, "cop")
            if is_predicate and main_relation(token) not in _NO_CLAUSES:
                yield _clause(syntax, head, anaphor)

    def clues(
        self, text: Text, anaphor: Mention, candidate: Mention, chosen: Sequence[Mention]
    ) -> Iterator[str]:
        head, phrase = text.syntax.head(candidate), text.phrases[anaphor]
        token, back = text.document.tokens[head], text.sentences_back(anaphor, candidate)
        yield f"sentences back: {back}"
        yield f"{token.relation} in {'an earlier' if back else 'the same'} sentence"
        yield f"length {rounded(candidate.end - candidate.start)}"
        yield f"gap of {rounded(anaphor.start - candidate.end)}"
        yield f"verb “{text.lemma(head)}”"
        if token.governor is not None:
            yield f"{token.relation} of “{text.lemma(token.governor)}”"
        if head in upwards(text.document.tokens, phrase.head):
            yield "the anaphor is its argument" if head == phrase.governor else "above the anaphor"
        if text.lemma(phrase.governor) == "do":
            yield f"{token.tag} for “do”"
        if len(phrase.head_lemma) > 3 and phrase.head_lemma[:4] == text.lemma(head)[:4]:
            yield "its verb is like the anaphor's noun"

    def read(self, document: Document, anaphors: Iterable[Mention]) -> Text:
        """What it may see: words and syntax."""
        return Text(document, [], [*_demonstratives(Dependencies(document)), *anaphors])

    def answers(self, key: Document) -> Answers:
        return {anaphor: [clause] for clause, anaphor in deixis_layer(key).chains}

    def linked(self, text: Text, answers: Answers) -> Document:
        """The clauses are new mentions, so the answers become a layer of chains."""
        links = [(clause, anaphor) for anaphor, [clause] in answers.items()]
        return text.document.with_chains(transitive_closure(sum(links, ()), links))

    def identity(self, text: Text, mention: Mention) -> int:
        return text.syntax.head(mention)

    def scores(self, key: Document, result: Resolution) -> dict[str, list[Score]]:
        """Links to the exact `span` or to the right `head`, and CoNLL F1 with head matching."""
        sides, head = (self.answers(key), answers_of(result.decisions)), Dependencies(key).head
        spans = ([{(a, clause) for a, [clause] in side.items()}] for side in sides)
        heads = ([{(a, head(clause)) for a, [clause] in side.items()}] for side in sides)
        layer = score(deixis_layer(key), result.document, match="head")
        return {
            "recognition": [mention_detection([sides[0]], [sides[1]])],
            "span": [mention_detection(*spans)],
            "head": [mention_detection(*heads)],
            "conll": [layer[name] for name in CONLL_METRICS],
        }


def _demonstratives(syntax: Dependencies) -> Iterator[Mention]:
    for at, token in enumerate(syntax.tokens):
        word = token.word.lower()
        if word in ("this", "that") and token.relation == "det" and token.governor is not None:
            yield syntax.noun_phrase(token.governor)
        elif word in ("this", "that", "it") and token.tag in ("DT", "PRP"):
            yield Mention(at, at + 1)


def _clause(syntax: Dependencies, head: int, anaphor: Mention) -> Mention:
    """What hangs on a predicate, as far as the branch that has the anaphor, less the trimmings."""
    words = [head]
    for child in syntax.children[head]:
        token, below = syntax.tokens[child], syntax.descendants(child)
        is_opener = child < head and syntax.tokens[max(below)].word == ","  # Later, …
        is_link = token.relation == "mark" and token.lemma not in ("to", "that", "for", "whether")
        is_trimming = is_opener or is_link or token.relation in _OUTSIDE_CLAUSE
        if max(below) < anaphor.start and not is_trimming and not is_punctuation(token):
            words += (at for at in below if not is_punctuation(syntax.tokens[at]))
    return Mention(min(words), max(words) + 1)


def _form(text: Text, mention: Mention) -> str:
    words = text.phrases[mention].words
    return f"“{words[0]}”" if len(words) == 1 else f"“{words[0]} …”"
