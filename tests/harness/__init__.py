"""Real Kubernetes API servers on loopback, for tests."""
