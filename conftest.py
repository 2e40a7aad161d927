"""The search for doctests imports every module, and some of the neural ones need PyTorch."""

from coreflib.models.neural.pretrained import has_extra

collect_ignore_glob = [] if has_extra() else ["coreflib/models/neural/*"]
