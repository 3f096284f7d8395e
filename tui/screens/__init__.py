"""Whole screens. They show state and pass on intent."""
