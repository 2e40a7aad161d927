"""Things to look at in a notebook: chains, trees, decisions, tables and charts."""

from coreflib.display.bell_trees import draw_bell_tree
from coreflib.display.chains import highlight
from coreflib.display.charts import bars, draw_intervals, draw_learning_curves, show_figure
from coreflib.display.decisions import show_decision
from coreflib.display.explanations import explain_score
from coreflib.display.lab import metrics_lab
from coreflib.display.proofs import draw_proof
from coreflib.display.score_graphs import draw_score_graph, threshold_slider
from coreflib.display.sides import side_by_side
from coreflib.display.source import show_source
from coreflib.display.tables import table
from coreflib.display.trees import draw_tree
from coreflib.display.viewer import step_through

__all__ = [
    "bars",
    "draw_bell_tree",
    "draw_intervals",
    "draw_learning_curves",
    "draw_proof",
    "draw_score_graph",
    "draw_tree",
    "explain_score",
    "highlight",
    "metrics_lab",
    "show_decision",
    "show_figure",
    "show_source",
    "side_by_side",
    "step_through",
    "table",
    "threshold_slider",
]
