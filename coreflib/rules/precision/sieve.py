"""Stanford's multi-pass sieve: go over the text many times, the most precise rule first.

Each pass builds on the clusters that the earlier ones made, so the riskiest decisions are taken
last, when most is known. The passes are in `passes.py`.

They follow Raghunathan et al. (2010), "A Multi-Pass Sieve for Coreference Resolution", and Lee et
al. (2011), "Stanford's Multi-Pass Sieve Coreference Resolution System at the CoNLL-2011 Shared
Task". The choice of ten is that of Lee et al. (2013). It, the mention filters and the clause by
clause search were checked against the authors' code, not against that article. The post-processing
and the breadth-first order are as we remember them from the papers. Departures:

- There is no named-entity recogniser. A proper noun's tag stands in for being an entity, number,
  gender and animacy for its type, other proper nouns for places, and a numeral's tag for amounts.
- Gender, demonyms and stop words come from our own short lists. Speakers, and the constraints on
  pronouns, are the library's shared ones, which include binding.
- A name or description tries its 50 nearest matches, nearest first, where the papers walk every
  earlier tree. In pass 9 the head must occur in the candidate, not elsewhere in its cluster.
- The filters drop numbers, a few quantifiers and what refers to nothing, but not partitives.
- A noun with no determiner, such as *water*, can be an antecedent but is never matched to one.
- The mention of a cluster that gets resolved is the one with no link yet. That is its first, except
  in *"I agree," said Ada*, where *I* is linked forwards.

>>> from coreflib.corpora import example
>>> Sieve().predict(example("sieve-baker"))
Ivo = He = my = Ivo
a new loaf = the loaf = It
A girl = her
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from coreflib.caching import remembered
from coreflib.decisions import Candidate, Decision
from coreflib.document import Document, Mention
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.precision.clusters import Clusters
from coreflib.rules.precision.constructs import without_constructs
from coreflib.rules.precision.detection import detect_mentions
from coreflib.rules.precision.passes import STANFORD_PASSES, Pass, Proposals


def sift(
    mentions: Sequence[NounPhrase], clusters: Clusters, passes: Iterable[Pass]
) -> Iterator[tuple[NounPhrase, Candidate]]:
    """Run the passes in turn, linking `clusters`, and report each candidate that is tried."""
    for sieve_pass in passes:
        for mention in mentions:
            if clusters.antecedent(mention):
                continue  # a more precise pass has dealt with it
            for candidate, objection in _checked(sieve_pass, mention, clusters):
                if clusters.of(candidate) is clusters.of(mention):
                    continue
                yield mention, Candidate(candidate.mention, None, objection, _name(sieve_pass))
                if not objection:
                    clusters.link(mention, candidate)
                    break


@dataclass(kw_only=True, eq=False, repr=False)
class Sieve(Resolver):
    """Resolves every kind of mention. `passes` may be reordered, or include your own.

    `post_process` unlinks predicates, appositions and the like at the end, as OntoNotes wants.
    """

    mentions: MentionSource = "parser"
    passes: Sequence[Pass] = STANFORD_PASSES
    post_process: bool = True

    def phrases(self, document: Document) -> list[NounPhrase]:
        """Parser mentions go through the sieve's own detection. Any others are taken as given."""
        if self.mentions == "parser":
            text = document.without_annotation()
            return list(remembered(lambda: (detect_mentions, text), lambda: detect_mentions(text)))
        return super().phrases(document)

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterable[Decision]:
        if not isinstance(self.passes, Sequence) or not all(map(callable, self.passes)):
            raise CoreflibError("`passes` must be a list of functions, like STANFORD_PASSES.")
        clusters = Clusters(document, phrases)
        tried: dict[Mention, list[Candidate]] = defaultdict(list)
        for mention, candidate in sift(phrases, clusters, self.passes):
            if explain or not candidate.ruled_out:
                tried[mention.mention].append(candidate)
        decisions = [
            _decision(phrase.mention, tried[phrase.mention])
            for phrase in phrases
            if phrase.mention in tried or phrase.kind == "pronoun"
        ]
        if self.post_process:
            return without_constructs(decisions, phrases, clusters.syntax)
        return decisions


def _decision(anaphor: Mention, tried: list[Candidate]) -> Decision:
    if not tried or tried[-1].ruled_out:
        return Decision(anaphor, None, tuple(tried), "no pass links it")
    return Decision(anaphor, tried[-1].mention, tuple(tried), tried[-1].note)


def _name(sieve_pass: Pass) -> str:
    return getattr(sieve_pass, "__name__", "unnamed pass").replace("_", " ")


def _checked(sieve_pass: Pass, mention: NounPhrase, clusters: Clusters) -> Proposals:
    """A pass's proposals, with a clear error for one of the wrong form."""
    proposals = sieve_pass(mention, clusters)
    for proposal in proposals if isinstance(proposals, Iterable) else [proposals]:
        match proposal:
            case (NounPhrase() as candidate, str() as objection):
                yield candidate, objection
            case _:
                raise CoreflibError(
                    f"The pass {_name(sieve_pass)!r} gave {proposal!r}. It must yield pairs of a "
                    'candidate and an objection, as in `yield candidate, ""`.'
                )
