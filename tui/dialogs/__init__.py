"""Small modal screens. Each returns a value, or None if the engineer backs out."""
