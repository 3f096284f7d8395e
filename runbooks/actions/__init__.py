"""Turns an object and a fix into a change. Nothing here sends anything."""
