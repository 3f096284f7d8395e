"""What an incident is and how one is worked. Knows nothing of the terminal."""

__version__ = "0.1.0"
