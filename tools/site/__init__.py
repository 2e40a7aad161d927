"""The static site: the lessons, the manual and the API reference, built by Sphinx."""

from tools.site.building import build
from tools.site.links import broken_links

__all__ = ["broken_links", "build"]
