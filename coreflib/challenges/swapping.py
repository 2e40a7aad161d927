"""Gender swapping (Zhao et al. 2018): the same text and chains, with men and women exchanged.

A model that is trained on both versions has no reason to tie a word like *nurse* to one pronoun.

Departures, from our memory of the paper, of which we could check only the abstract: they replace
names by placeholders, where we give first names of the other gender, since our resolvers read a
name's gender. And our list of nouns is our own, and short. A name or noun that is on none of our
lists stays as it is, and may then disagree with its pronouns.

>>> from coreflib import labelled
>>> swap_gender(labelled("[Her brother]1 gave her [his]1 key.")).text
'His sister gave him her key.'
"""

import random
import re
from collections.abc import Mapping
from dataclasses import replace

from coreflib.document import Document, Sentence, Token
from coreflib.language.lexicon import words
from coreflib.language.parsing import ensure_parsed

_PAIRS = """
    he/she himself/herself man/woman men/women boy/girl boys/girls male/female males/females
    father/mother fathers/mothers dad/mom daddy/mommy papa/mama son/daughter sons/daughters
    brother/sister brothers/sisters husband/wife husbands/wives uncle/aunt nephew/niece
    grandfather/grandmother grandpa/grandma grandson/granddaughter boyfriend/girlfriend
    gentleman/lady gentlemen/ladies guy/gal king/queen prince/princess duke/duchess monk/nun
    emperor/empress widower/widow waiter/waitress chairman/chairwoman spokesman/spokeswoman
    sir/madam mr/mrs
"""
_OPPOSITES = {a: b for p in _PAIRS.split() for a, b in (p.split("/"), p.split("/")[::-1])}
_OPPOSITES |= {"him": "her", "hers": "his", "ms": "mr", "mum": "dad", "actress": "actor"}
_GENDERS = {"Masc": "Fem", "Fem": "Masc"}


def swap_gender(document: Document) -> Document:
    """A parsed copy with gendered pronouns, nouns and first names swapped, word for word."""
    document = ensure_parsed(document)
    names = _new_names(document)
    tokens = tuple(_swapped_token(token, names) for token in document.tokens)
    sentences = tuple(_swapped_sentence(s, document, tokens, names) for s in document.sentences)
    return replace(document, tokens=tokens, sentences=sentences)


def opposite(word: str, token: Token, names: Mapping[str, str]) -> str:
    """The counterpart of a lower-case word. *Her* and *his* each have two."""
    if word == "her":
        return "his" if token.tag == "PRP$" else "him"
    if word == "his":
        return "her" if token.relation == "nmod:poss" else "hers"
    if token.tag == "NNP" and word in names:
        return names[word]
    return word if token.tag.startswith("VB") else _OPPOSITES.get(word, word)


def _new_names(document: Document) -> dict[str, str]:
    """A different new name for each first name, so that the same people stay apart."""
    used = {token.word.lower() for token in document.tokens if token.tag == "NNP"}
    dice = random.Random(document.text)
    names: dict[str, str] = {}
    for old, new in ("male-names", "female-names"), ("female-names", "male-names"):
        unused = sorted(words(new) - used)
        names |= dict(
            zip(sorted(used & words(old)), dice.sample(unused, len(unused)), strict=False)
        )
    return names


def _swapped_token(token: Token, names: Mapping[str, str]) -> Token:
    word, lemma = (_respelled(each, token, names) for each in (token.word, token.lemma))
    if word == token.word:
        return token
    morphology = re.sub("Masc|Fem", lambda found: _GENDERS[found[0]], token.morphology)
    return token._replace(word=word, lemma=lemma, morphology=morphology)


def _respelled(word: str, token: Token, names: Mapping[str, str]) -> str:
    stem = word.rstrip(".")  # as in "Mr."
    new = opposite(stem.lower(), token, names)
    if new == stem.lower():
        return word
    cased = new.upper() if stem.isupper() else new.title() if stem[0].isupper() else new
    return cased + word.removeprefix(stem)


def _swapped_sentence(
    sentence: Sentence, old: Document, tokens: tuple[Token, ...], names: Mapping[str, str]
) -> Sentence:
    """The words stand in a sentence's tree too, and names in those of its speakers."""
    positions = iter(range(sentence.start, sentence.end))

    def leaf(found: re.Match[str]) -> str:
        at = next(positions)
        return found[0] if tokens[at] == old.tokens[at] else tokens[at].word

    def renamed(person: str) -> str:
        return re.sub("[A-Z][a-z]+", lambda n: names.get(n[0].lower(), n[0]).title(), person)

    return replace(
        sentence,
        parse=re.sub(r"[^\s()]+(?=\))", leaf, sentence.parse),
        speaker=renamed(sentence.speaker),
        addressee=renamed(sentence.addressee),
        contractions=tuple(
            (start, end, spelling)
            for start, end, spelling in sentence.contractions
            if tokens[start:end] == old.tokens[start:end]
        ),
    )
