"""Resolvers that follow what a discourse is about: centering, and the focusing that led to it."""

from coreflib.rules.centering.centers import (
    BFP,
    LRC,
    SList,
    backward_center,
    bfp_readings,
    by_depth,
    by_position,
    by_role,
    fronted_last,
    lrc_search,
    pronouns_first,
    track_centers,
    transition,
)
from coreflib.rules.centering.sidner import Sidner, sidner_search

__all__ = [
    "BFP",
    "LRC",
    "SList",
    "Sidner",
    "backward_center",
    "bfp_readings",
    "by_depth",
    "by_position",
    "by_role",
    "fronted_last",
    "lrc_search",
    "pronouns_first",
    "sidner_search",
    "track_centers",
    "transition",
]
