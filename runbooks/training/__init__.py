"""Drills on simulated clusters, the first lesson, and the coaching of a read-only run."""
