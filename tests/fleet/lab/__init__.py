"""Runs Fleet's own programs as the pods of real clusters, without a container runtime."""
