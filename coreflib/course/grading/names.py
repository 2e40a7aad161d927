"""Which global names a statement reads and changes. In doubt, these name too many."""

import ast
import re
import symtable


def read_by(source: str) -> set[str]:
    """The global names that some code reads, also from within the functions that it defines."""
    words = set(re.findall(r"\w+", source))
    if words & {"get_ipython", "eval", "exec", "globals"}:
        return words  # these read names that stand in strings
    try:
        scopes = [symtable.symtable(source, "<cell>", "exec")]
    except SyntaxError:
        return words
    for scope in scopes:
        scopes += scope.get_children()
    symbols = (symbol for scope in scopes for symbol in scope.get_symbols())
    read = {each.get_name() for each in symbols if each.is_global() and each.is_referenced()}
    read |= set(re.findall(r"^ *(\w+) [-+*/|&]=", source, re.M))  # the table omits these
    return read - _loop_variables(ast.parse(source))


def _loop_variables(code: ast.Module) -> set[str]:
    """The names that occur only within loops and comprehensions that have just set them."""
    names = {node for node in ast.walk(code) if isinstance(node, ast.Name)}
    covered: set[ast.AST] = set()
    for node in ast.walk(code):
        loop = node.generators[0] if hasattr(node, "generators") else node
        if isinstance(loop, ast.For | ast.comprehension) and not getattr(loop, "orelse", []):
            own = {n.id for n in names & set(ast.walk(loop.target)) if isinstance(n.ctx, ast.Store)}
            inside = names & set(ast.walk(node)) - set(ast.walk(loop.iter))
            covered |= {name for name in inside if name.id in own}
    return {name.id for name in names & covered} - {name.id for name in names - covered}


def changed_by(statement: ast.stmt) -> set[str]:
    """The names that a statement binds, stores into, or calls a method of."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    loops = (node for node in ast.walk(statement) if isinstance(node, ast.comprehension))
    private = {node for loop in loops for node in ast.walk(loop.target)}  # these never leak
    changed = set()
    for node in set(ast.walk(statement)) - private:
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                changed.add(name)
            case ast.Call(ast.Attribute(owner)):
                changed |= _root(owner)
            case ast.Attribute(owner, _, ast.Store()) | ast.Subscript(owner, _, ast.Store()):
                changed |= _root(owner)
    return changed


def _root(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
