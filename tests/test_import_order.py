"""Each module imports only from its own package and those above it, inside functions too."""

import ast
from importlib import import_module
from inspect import ismodule
from pathlib import Path

import pytest

import coreflib
from coreflib import catalogue
from coreflib.models import get_model

ORDER = """
errors runtime files catalogue trees document metrics formats corpora language applications
decisions learning mentions profiles storage resolver rules anaphoricity features clustering models
experiments challenges beyond spacy_component display course cli
""".split()  # noqa: SIM905
RICH_DISPLAY = ("_repr_html_", "_repr_svg_", "_view")
PACKAGE = Path(coreflib.__file__).parent


def imported_parts(node, may_display=False):
    """The parts of the library that some code imports, but for a notebook's rich display."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        names = [(prefix + alias.name).split(".") for alias in node.names]
        parts = {name[1] for name in names if name[0] == "coreflib" and len(name) > 1}
        yield from parts & set(ORDER) - ({"display"} if may_display else set())
    is_for_typing = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    may_display |= is_for_typing or getattr(node, "name", "") in RICH_DISPLAY
    for child in ast.iter_child_nodes(node):
        yield from imported_parts(child, may_display)


def test_imports_point_upwards():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not part.startswith("_"):
            later, tree = ORDER[ORDER.index(part) + 1 :], ast.parse(path.read_text("utf-8"))
            wrong += [(path.name, name) for name in imported_parts(tree) if name in later]
    assert wrong == []


@pytest.mark.parametrize(
    ("code", "parts"),
    [
        ("def f():\n from coreflib.models import soon", ["models"]),
        ("class A:\n def f(self):\n  import coreflib.cli", ["cli"]),
        ("def _repr_html_():\n from coreflib import display, course", ["course"]),
    ],
)
def test_imports_inside_functions_are_seen(code, parts):
    assert list(imported_parts(ast.parse(code))) == parts


def test_no_model_has_a_deep_or_a_forked_ancestry():
    for name in catalogue.resolvers():
        ours = [k for k in type(get_model(name)).__mro__ if k.__module__.startswith("coreflib")]
        assert len(ours) <= 4 and all(len(kind.__bases__) == 1 for kind in ours), name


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
