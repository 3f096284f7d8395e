"""The audit file: events, their hash chain, and the state of a run folded from them."""
