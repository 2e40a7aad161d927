"""Penn Treebank files: one bracketed tree per sentence, and no chains.

A sentence keeps its tree as tidy text, which NLTK reads when someone asks for `sentence.tree`.
CoNLL and CoNLL-U files carry trees too, so the text is checked here: NLTK cannot say on which line
a tree is damaged, and would take longer to import than such a file takes to score.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from coreflib.document import Document, Origin, Sentence, Token
from coreflib.errors import FormatError
from coreflib.files import count_line_ends
from coreflib.formats.text import with_final_newline

MAX_DEPTH = 200  # trees are walked recursively

_SYMBOL = re.compile(r"[()]|[^\s()]+")
_LEAF = re.compile(r" [^\s()]+\)")
_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}


def read(text: str, source: str = "<text>") -> list[Document]:
    """One document with the trees' words and tags. Traces are left out."""
    from coreflib.trees import Phrase

    tokens: list[Token] = []
    sentences, lines = [], []
    for line, tree in tidy_trees(text, source):
        leaves = Phrase.read(tree).pos()
        sentences.append(Sentence(len(tokens), len(tokens) + len(leaves), parse=tree))
        tokens += [Token(word, tag=tag) for word, tag in leaves]
        lines += [line] * len(leaves)
    origin = Origin(source, "ptb", lines)
    return [Document(with_final_newline(tokens), tuple(sentences), name="", origin=origin)]


def attach_trees(document: Document, text: str, source: str) -> Document:
    """Give each sentence of a document its tree from a file that has the same words."""
    trees = list(tidy_trees(text, source))
    if len(trees) != len(document.sentences):
        problem = f"{len(trees)} trees for {len(document.sentences)} sentences in {document.name}."
        raise FormatError(source, 1, problem)
    sentences = []
    for (line, tree), sentence in zip(trees, document.sentences, strict=True):
        check_length(tree, sentence.end - sentence.start, source, line)
        sentences.append(replace(sentence, parse=tree))
    return replace(document, sentences=tuple(sentences))


# Trees as text


def escape(word: str) -> str:
    """Spell a word so that it can stand in a tree."""
    return re.sub(r"[()\s]", lambda match: _ESCAPES.get(match[0], "_"), word) or "_"


def check_tree(text: str, source: str = "<tree>", line: int = 1) -> str:
    """The one tree in the text, tidied."""
    trees = list(tidy_trees(text, source, line))
    if len(trees) != 1:
        raise FormatError(source, line, f"expected one tree, but found {len(trees)}.")
    return trees[0][1]


def check_length(tree: str, words: int, source: str, line: int) -> None:
    """Refuse a tree that does not have one leaf for each word of its sentence."""
    leaves = len(_LEAF.findall(tree))
    if leaves != words:
        raise FormatError(source, line, f"this tree has {leaves} words, its sentence {words}.")


@dataclass
class _OpenNode:
    offset: int
    atoms: list[str] = field(default_factory=list)  # the label, then perhaps a word
    children: list[str] = field(default_factory=list)  # traces leave an empty string


def tidy_trees(text: str, source: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    """Each tree in the text, on one line and without traces, after the line where it starts."""

    def refuse(offset: int, problem: str) -> FormatError:
        return FormatError(source, first_line + count_line_ends(text[:offset]), problem)

    stack: list[_OpenNode] = []
    line, counted = first_line, 0
    for match in _SYMBOL.finditer(text):
        symbol = match[0]
        if symbol == "(":
            stack.append(_OpenNode(match.start()))
            if len(stack) > MAX_DEPTH:
                raise refuse(stack[0].offset, f"this tree is over {MAX_DEPTH} levels deep.")
        elif not stack:
            raise refuse(match.start(), f"{symbol!r} stands outside any tree. Count the brackets.")
        elif symbol != ")":
            stack[-1].atoms.append(symbol)
        else:
            node = stack.pop()
            tidy = _tidy_node(node, is_root=not stack)
            if tidy is None:
                problem = "a node needs a label, then one word or some nodes. Count the brackets."
                raise refuse(node.offset, problem)
            if stack:
                stack[-1].children.append(tidy)
            elif tidy:
                line, counted = line + count_line_ends(text[counted : node.offset]), node.offset
                yield line, tidy
    if stack:
        raise refuse(stack[0].offset, f"this tree lacks {len(stack)} closing bracket(s).")


def _tidy_node(node: _OpenNode, is_root: bool) -> str | None:
    """The node's text; empty if it holds only traces, and None if it is malformed."""
    if len(node.atoms) == 2 and not node.children:
        return "" if node.atoms[0] == "-NONE-" else f"({' '.join(node.atoms)})"
    labels = node.atoms or (["ROOT"] if is_root else [])
    if len(labels) != 1 or not node.children:
        return None
    below = " ".join(filter(None, node.children))
    return f"({labels[0]} {below})" if below else ""
