"""Hard cases and bias: the Winograd schemas, GAP and WinoBias, each with its own measures."""

from coreflib.challenges.chains import documents
from coreflib.challenges.evaluation import Scorecard, evaluate
from coreflib.challenges.swapping import swap_gender
from coreflib.corpora.challenges.items import Item, Puzzle
from coreflib.models.neural.prompting import Prompted
from coreflib.models.neural.substitution import Substitution

__all__ = [
    "Item",
    "Prompted",
    "Puzzle",
    "Scorecard",
    "Substitution",
    "documents",
    "evaluate",
    "swap_gender",
]
