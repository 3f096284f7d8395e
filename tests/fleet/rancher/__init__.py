"""Real Rancher, with its own installation of Fleet and a cluster imported through its tunnel."""
