"""Learned resolvers, and getting, saving and loading any resolver."""

from coreflib.models.cardie_wagstaff import CardieWagstaff
from coreflib.models.discourse_filters import pronouns_on_stack, pronouns_on_vein
from coreflib.models.languages import ranker_for
from coreflib.models.lookup import get_model
from coreflib.models.mention_pair import MentionPair, soon
from coreflib.models.presets import bengtson_roth, ng_cardie
from coreflib.models.storage import load_model, save_model
from coreflib.models.supervised.resolvers import FinleyJoachims, McCallumWellner

__all__ = [
    "CardieWagstaff",
    "FinleyJoachims",
    "McCallumWellner",
    "MentionPair",
    "bengtson_roth",
    "get_model",
    "load_model",
    "ng_cardie",
    "pronouns_on_stack",
    "pronouns_on_vein",
    "ranker_for",
    "save_model",
    "soon",
]
