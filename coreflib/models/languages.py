"""The mention ranker outside English: the same class, with a profile and language-neutral features.

These features rest on the `NounPhrase`s that a profile describes, and on quotation marks.
"""

from typing import Any

from coreflib.features import get_features
from coreflib.models.ranking import MentionRanker
from coreflib.profiles import DUTCH, HUNGARIAN, Profile

_NEUTRAL = """
    head_match exact_match kind_pair number gender person i_role dist
    pronoun_forms name_match head_substring edit_similarity span same_governor
    gender_pair number_pair j_role i_determiner j_determiner i_length j_length
    token_dist gap_dist compatible_between same_head_between i_main_subject
    i_place_in_sentence i_head_count j_head_count memorised_rate same_speaker same_participant
"""


def ranker_for(profile: Profile, **changes: Any) -> MentionRanker:
    """An untrained mention ranker for any language that has a profile."""
    ranker = MentionRanker(profile=profile, features=get_features(*_NEUTRAL.split()))
    return ranker.set_params(**{"mentions": "parser"} | changes)


def dutch_ranker() -> MentionRanker:
    """`dutch-ranker`, for the corpus `openboek`."""
    return ranker_for(DUTCH)


def hungarian_ranker() -> MentionRanker:
    """`hungarian-ranker`, for the corpus `korkor`. It ranks a zero like any other pronoun."""
    return ranker_for(HUNGARIAN)
