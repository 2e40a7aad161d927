"""Penn Treebank files: one bracketed tree per sentence, and no chains."""

from dataclasses import replace

from coreflib import penn
from coreflib.document import Document, Origin, Sentence, Token
from coreflib.errors import FormatError
from coreflib.formats.text import with_final_newline


def read(text: str, source: str = "<text>") -> list[Document]:
    """One document with the trees' words and tags. Traces are left out."""
    tokens: list[Token] = []
    sentences, lines = [], []
    for line, tree in penn.tidy_trees(text, source):
        leaves = penn.tagged_leaves(tree)
        sentences.append(Sentence(len(tokens), len(tokens) + len(leaves), parse=tree))
        tokens += [Token(word, tag=tag) for tag, word in leaves]
        lines += [line] * len(leaves)
    origin = Origin(source, "ptb", lines)
    return [Document(with_final_newline(tokens), tuple(sentences), name="", origin=origin)]


def attach_trees(document: Document, text: str, source: str) -> Document:
    """Give each sentence of a document its tree from a file that has the same words."""
    trees = list(penn.tidy_trees(text, source))
    if len(trees) != len(document.sentences):
        problem = f"{len(trees)} trees for {len(document.sentences)} sentences in {document.name}."
        raise FormatError(source, 1, problem)
    sentences = []
    for (line, tree), sentence in zip(trees, document.sentences, strict=True):
        check_length(tree, sentence.end - sentence.start, source, line)
        sentences.append(replace(sentence, parse=tree))
    return replace(document, sentences=tuple(sentences))


def check_length(tree: str, words: int, source: str, line: int) -> None:
    """Refuse a tree that does not have one leaf for each word of its sentence."""
    leaves = len(penn.tagged_leaves(tree))
    if leaves != words:
        raise FormatError(source, line, f"this tree has {leaves} words, its sentence {words}.")
