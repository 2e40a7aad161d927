"""Language profiles: all that a resolver with language-neutral features must know of a language."""

from coreflib.profiles.dutch import DUTCH
from coreflib.profiles.hungarian import HUNGARIAN, detect_zeros
from coreflib.profiles.profile import ENGLISH, Profile

__all__ = ["DUTCH", "ENGLISH", "HUNGARIAN", "Profile", "detect_zeros"]
