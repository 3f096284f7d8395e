"""Looking at clusters: shared reads, probes, and the verdict of a detection rule."""
