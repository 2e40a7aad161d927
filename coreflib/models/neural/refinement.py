"""Higher-order refinement: before the final choice, a span takes in what its likely chain knows.

These functions get `links`, where `links[i, j]` is the probability that the earlier span j is the
antecedent of i, and `links[i, i]` that i has none. This module needs PyTorch.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize


def expected_antecedent(links: Tensor, spans: Tensor) -> Tensor:
    """Lee et al. (2018): the mean of the antecedents' vectors, weighted by their probabilities."""
    return links @ spans


def memberships(links: Tensor) -> Tensor:
    """The probability that span i is in the entity that span j starts, as a table.

    Span i is in it if i is j and has no antecedent, or else if its antecedent is in it. That is one
    linear equation for each span, and each rests only on those before.
    """
    identity = torch.eye(len(links), device=links.device)
    starts_entity = torch.diag(links.diagonal())
    return torch.linalg.solve_triangular(identity - links.tril(-1), starts_entity, upper=False)


def expected_entity(links: Tensor, spans: Tensor) -> Tensor:
    """Kantor & Globerson (2019), entity equalization: the sum of the vectors in a span's entity.

    The entity is taken as it stands when the span is reached, and each possible one counts by its
    probability.
    """
    belongs = memberships(links)
    return (belongs @ belongs.T).tril() @ spans


def equalized(links: Tensor, spans: Tensor) -> Tensor:
    """That sum, as long as the span's own vector. A hundred mentions of *I* would drown it out."""
    return normalize(expected_entity(links, spans)) * spans.norm(dim=1, keepdim=True)


REFINEMENTS = {"antecedents": expected_antecedent, "entities": equalized}
