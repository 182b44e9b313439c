"""The persistent index of local files."""

from deep_researcher.index.index import Index
from deep_researcher.index.updating import IndexUpdate

__all__ = ["Index", "IndexUpdate"]
