"""Turns tonight's incident into a case and a scenario in the team's folder."""
