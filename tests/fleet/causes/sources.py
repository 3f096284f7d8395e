"""Mistakes that stop a source from being fetched or built."""
