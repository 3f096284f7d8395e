"""The runbook file format: its model, its loader and the checks of its references."""
