"""The paths that a search keeps alive in a Bell tree."""

import math
from collections.abc import Sequence

from coreflib.clustering import BellTree, PairScores
from coreflib.clustering.optimal import clusters_of
from coreflib.display.markup import GREEN, GREY, View, tint
from coreflib.display.svg import LETTER, label, pill, svg
from coreflib.errors import CoreflibError

_GAP, _ROW = 50, 32  # in pixels


def draw_bell_tree(
    scores: PairScores, names: Sequence[str], search: BellTree, threshold: float = 0.5
) -> View:
    """A column of partial partitions and their scores for each mention. The best path is bold."""
    if len(names) != scores.size or not names:
        raise CoreflibError("Give one name for each mention, and at least one mention.")
    levels = list(search.levels(scores, threshold))
    best = [0]
    for level in reversed(levels[1:]):
        best.insert(0, level.parents[best[0]])
    height = _ROW * max(len(level.labels) for level in levels)
    shapes, lines, left, parent_ys = [], [], 2.0, {0: 0.0}
    for depth, level in enumerate(levels):
        texts = [
            " ".join(f"[{', '.join(names[m] for m in cluster)}]" for cluster in clusters_of(labels))
            + f": {math.exp(log_score):.3g}"
            for labels, log_score in zip(level.labels, level.log_scores, strict=True)
        ]
        width = LETTER * max(map(len, texts)) + 6
        parents = level.parents.tolist()
        rows = sorted(range(len(texts)), key=lambda row: parent_ys[parents[row]])
        ys = {row: height * (place + 0.5) / len(rows) for place, row in enumerate(rows)}
        for row, y in ys.items():
            is_best, x = row == best[depth], left + width / 2
            shapes.append(pill(x, y + 5, width, tint(GREEN, 0.35) if is_best else tint(GREY, 0.15)))
            shapes.append(label(x, y + 5, texts[row], 'font-weight="bold"' * int(is_best)))
            if depth:
                path = f"M{left - _GAP:.0f} {parent_ys[parents[row]]:.0f}L{left:.0f} {y:.0f}"
                weight = 'stroke-width="3"' if is_best else 'opacity="0.45"'
                shapes.append(f'<path d="{path}" stroke="currentColor" {weight}/>')
        lines.append("; ".join(texts))
        left, parent_ys = left + width + _GAP, ys
    text = "\n".join(lines)
    alt = f"A Bell tree, with the partitions that are kept after each mention. {'. '.join(lines)}"
    return View(svg(shapes, left - _GAP + 2, height, alt), text)
