"""Each module imports only from its own package and those above it."""

import ast
from importlib import import_module
from inspect import ismodule
from pathlib import Path

import coreflib

ORDER = """
collector caching progress errors settings arrays files tables penn partitions catalogue trees
document spans decisions heads tokenizing
metrics formats corpora language learning mentions profiles resolver rules anaphoricity features
clustering models
applications experiments challenges beyond shortcuts spacy_component display course cli
""".split()  # noqa: SIM905
PACKAGE = Path(coreflib.__file__).parent


def imported_parts(path):
    """What a module imports as it loads. An import inside a function, as for display, is free."""
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("coreflib"):
            names = (f"{node.module}.{alias.name}".split(".")[1] for alias in node.names)
            yield from (name for name in names if name in ORDER)


def test_imports_point_upwards():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not part.startswith("__"):
            later = ORDER[ORDER.index(part) + 1 :]
            wrong += [(path.name, name) for name in imported_parts(path) if name in later]
    assert wrong == []


def test_no_module_hides_a_public_name():
    """Importing `package.name` overwrites whatever the package exported as `name`."""
    hidden = []
    for path in PACKAGE.rglob("__init__.py"):
        package = import_module(".".join(path.parent.relative_to(PACKAGE.parent).parts))
        modules = {file.stem for file in path.parent.iterdir() if file.suffix in ("", ".py")}
        exported = set(getattr(package, "__all__", ())) & modules
        for name in exported:
            import_module(f"{package.__name__}.{name}")
        hidden += [name for name in exported if ismodule(getattr(package, name))]
    assert hidden == []
