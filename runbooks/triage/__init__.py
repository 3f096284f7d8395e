"""Runs every detection rule over one read of the cluster, and puts causes first."""
