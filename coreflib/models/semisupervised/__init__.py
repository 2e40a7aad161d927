"""Resolvers that learn from few labels or none, by labelling text for themselves."""

from coreflib.models.semisupervised.co_training import CoTraining
from coreflib.models.semisupervised.em import PronounCase, e_step, m_step
from coreflib.models.semisupervised.pronoun_em import PronounEM
from coreflib.models.semisupervised.self_training import SelfTraining, SupervisedTwin
from coreflib.models.semisupervised.two_views import co_train

__all__ = [
    "CoTraining",
    "PronounCase",
    "PronounEM",
    "SelfTraining",
    "SupervisedTwin",
    "co_train",
    "e_step",
    "m_step",
]
