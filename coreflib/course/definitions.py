"""Taking definitions out of a notebook, with all that they need and none of its experiments."""

import ast
import json
import re
import symtable
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from coreflib.errors import CoreflibError
from coreflib.files import read_text

# These would hide the cell's code from us. Colab allows comments before them.
_MEASURING = re.compile(r"\A(\s*#.*\n)*\s*%%(time|capture)\b.*")
_BARE_INSTALLER = re.compile(r"^( *)(?=(pip|conda|mamba) +(un)?install\b)", re.M)


class Definition(NamedTuple):
    """A top-level statement, as it was typed."""

    source: str
    tree: ast.stmt
    binds: frozenset[str]
    uses: frozenset[str]
    tags: Sequence[str]  # those of its cell

    @property
    def is_import(self) -> bool:
        return isinstance(self.tree, ast.Import | ast.ImportFrom)

    @property
    def is_block(self) -> bool:
        """Whether it is a function or a class."""
        return isinstance(self.tree, ast.FunctionDef | ast.ClassDef)

    @property
    def is_blank(self) -> bool:
        """Whether it has a function that can do nothing but say that it is not written."""
        return any(
            any(ast.unparse(line).startswith("raise NotImplementedError") for line in node.body)
            and not any(isinstance(each, ast.Return) for each in ast.walk(node))
            for node in ast.walk(self.tree)
            if isinstance(node, ast.FunctionDef)
        )


def as_python(cell: str) -> str:
    """A code cell without IPython's own syntax."""
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(
        _BARE_INSTALLER.sub(r"\1%", _MEASURING.sub("", cell))
    )


def read_definitions(path: Path) -> list[Definition]:
    """The statements of a notebook. A cell that is not valid Python has none."""
    found: list[Definition] = []
    try:
        for cell in json.loads(read_text(path))["cells"]:
            if cell["cell_type"] == "code":
                with suppress(SyntaxError):
                    code = as_python("".join(cell["source"]))
                    found += list(statements(code, cell.get("metadata", {}).get("tags", ())))
    except (ValueError, KeyError, TypeError):
        raise CoreflibError(f"{path}: is damaged. Save it from Jupyter again.") from None
    return found


def needed_for(names: Collection[str], definitions: Sequence[Definition]) -> list[Definition]:
    """The statements that make these names, and whatever those use, in their order.

    Of two functions with one name, only the later counts, as it does in the notebook.
    """
    modules = {name for each in definitions if each.is_import for name in each.binds}
    makers: dict[str, list[int]] = {}
    for index, each in enumerate(definitions):
        for name in each.binds | (changed(each) - modules):
            makers[name] = [index] if each.is_block else [*makers.get(name, []), index]
    # Nobody can tell which names `import *` brings.
    chosen = {at for at, each in enumerate(definitions) if each.is_import and not each.binds}
    waiting = list(names)
    while waiting:
        for index in makers.pop(waiting.pop(), []):
            chosen.add(index)
            waiting += definitions[index].uses
    return [definitions[index] for index in sorted(chosen)]


def statements(code: str, tags: Sequence[str] = ()) -> Iterator[Definition]:
    """The top-level statements of some Python."""
    lines = code.split("\n")
    for tree in ast.parse(code).body:
        first = min(node.lineno for node in [tree, *getattr(tree, "decorator_list", [])])
        comment = lines[(tree.end_lineno or first) - 1].encode()[tree.end_col_offset :].decode()
        source = "\n".join(
            [*lines[first - 1 : tree.lineno - 1], ast.get_source_segment(code, tree) or ""]
        )
        source += comment if comment.lstrip().startswith("#") else ""
        table = symtable.symtable(source, "the cell", "exec")
        binds = (s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported())
        yield Definition(
            source, tree, frozenset(binds) - _looping(tree), frozenset(_globals(table)), tags
        )


def _looping(tree: ast.stmt) -> set[str]:
    """The names that only comprehensions bind, which the table has too since Python 3.12."""
    nodes = list(ast.walk(tree))
    own = {
        name for each in nodes if type(each) is ast.comprehension for name in ast.walk(each.target)
    }
    stored = [each for each in nodes if type(each) is ast.Name and type(each.ctx) is ast.Store]
    others = {getattr(tree, "name", ""), *(each.id for each in stored if each not in own)}
    return {each.id for each in stored} - others


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for child in table.get_children():
        yield from _globals(child)


def changed(definition: Definition) -> set[str]:
    """The names whose values it may alter in place, as `WORDS.add("it")` and `WORDS[0] = 1` do."""
    targets = []
    for node in [] if definition.is_block else ast.walk(definition.tree):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(target))):
                targets.append(target)
            case ast.Subscript(target, ctx=ast.Store()) | ast.Attribute(target, ctx=ast.Store()):
                targets.append(target)
    return {ast.unparse(target).partition("[")[0].partition(".")[0] for target in targets}
