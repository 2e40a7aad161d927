"""The grader skips a demonstration only if nothing reads what it changes."""

import ast

import pytest

from coreflib.course.grading.names import changed_by, read_by


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("for x in xs:\n    f(x)", {"xs", "f"}),
        ("for x in x:\n    f(x)", {"x", "f"}),
        ("for d[k] in xs:\n    pass", {"d", "k", "xs"}),
        ("for x in xs:\n    pass\nelse:\n    f(x)", {"xs", "f", "x"}),
        ("ys = [x for x in xs if x != y]", {"xs", "y"}),
        ("ys = [x for x in xs] + [x]", {"xs", "x"}),
        ("def f(a):\n    return a + b", {"b"}),
        ("total += 1", {"total"}),
    ],
)
def test_what_is_read(source, names):
    assert read_by(source) == names


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("f([x for x in xs])", set()),
        ("ys = [last := x for x in xs]", {"ys", "last"}),
        ("for x in xs:\n    model.fit(x)", {"x", "model"}),
    ],
)
def test_what_is_changed(source, names):
    assert changed_by(ast.parse(source).body[0]) == names
