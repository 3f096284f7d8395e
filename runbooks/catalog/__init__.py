"""The runbooks at hand: the built-in library, and the folders that a team adds."""

from runbooks.catalog.loading import BUILT_IN, UNEXPLAINED, Catalog, Entry

__all__ = ["BUILT_IN", "UNEXPLAINED", "Catalog", "Entry"]
