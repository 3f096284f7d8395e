"""Scenario files, and the simulated clusters that play them."""

from runbooks.scenarios.loader import find_scenarios, load_scenario
from runbooks.scenarios.merging import MergeConflict, merged
from runbooks.scenarios.scenario import Scenario
from runbooks.scenarios.simulation import Simulation

__all__ = ["MergeConflict", "Scenario", "Simulation", "find_scenarios", "load_scenario", "merged"]
