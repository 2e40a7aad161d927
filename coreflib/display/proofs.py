"""An abductive proof, as a tree that grows down the page."""

from coreflib.display.markup import GREEN, GREY, ORANGE, SKY, View, box, safe, tint
from coreflib.display.svg import LETTER, label, pill, svg
from coreflib.errors import CoreflibError
from coreflib.rules.abduction import Interpretation
from coreflib.rules.abduction.prover import Goal, Proof

_INDENT, _ROW, _GUTTER = 26, 28, 56  # in pixels


def draw_proof(result: Interpretation | Proof) -> View:
    """Each goal with its cost, above the goals that explain it. A dashed arc joins merged goals."""
    if not isinstance(result, Interpretation | Proof):
        raise CoreflibError("Give what `interpret` returned, or one of its proofs.")
    goals = (result.best if isinstance(result, Interpretation) else result).goals
    texts = [f"{goal.literal}: {goal.cost:g}" for goal in goals]
    lefts = [2 + _INDENT * goal.depth for goal in goals]
    rights = [left + LETTER * len(text) + 12 for left, text in zip(lefts, texts, strict=True)]
    edge = max(rights, default=0)
    shapes, steps, lines, width = [], [], repr(result).splitlines(), 0.0
    heading = "<br>".join(map(safe, lines))
    latest_ys: dict[int, int] = {}  # at each depth
    for place, (goal, text, left, right) in enumerate(
        zip(goals, texts, lefts, rights, strict=True)
    ):
        latest_ys[goal.depth] = y = _ROW * place + 14
        note, colour = _fate(goal)
        shapes.append(pill((left + right) / 2, y + 5, right - left, tint(colour, 0.35)))
        shapes.append(label((left + right) / 2, y + 5, text))
        shapes.append(label(edge + _GUTTER, y + 5, note, 'text-anchor="start"'))
        if goal.depth:
            shapes.append(_line(f"M{left - 14} {latest_ys[goal.depth - 1] + 11}V{y}H{left}"))
        if goal.merged_with is not None:
            other_y, bend = _ROW * goal.merged_with + 14, edge + _GUTTER - 6
            arc = f"H{edge:.0f}C{bend:.0f} {y} {bend:.0f} {other_y} {edge:.0f} {other_y}"
            path = f"M{right:.0f} {y}{arc}H{rights[goal.merged_with]:.0f}"
            shapes.append(_line(path, 'stroke-dasharray="4 3"'))
        steps.append(f"{'  ' * goal.depth}{text}, {note}")
        width = max(width, edge + _GUTTER + LETTER * len(note))
    picture = svg(shapes, width, _ROW * len(goals), f"A proof. {'; '.join(steps)}")
    return View(box(heading, GREY) + picture, "\n".join([*lines, *steps]))


def _fate(goal: Goal) -> tuple[str, str]:
    if goal.axiom and goal.axiom.body.literals:
        return f"explained by {goal.axiom.text}", GREY
    if goal.axiom:
        return f"known from {goal.axiom.text}", GREEN
    if goal.merged_with is not None:
        return "merged, so free", SKY
    return f"assumed, for {goal.cost:g}", ORANGE


def _line(path: str, attributes: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="currentColor" opacity="0.7" {attributes}/>'
