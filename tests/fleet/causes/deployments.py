"""Mistakes that stop a Bundle from being targeted or applied."""
