"""Scenario files, and the simulated clusters that play them."""

from runbooks.simulation.loader import Scenario, find_scenarios, load_scenario
from runbooks.simulation.playback import Simulation

__all__ = ["Scenario", "Simulation", "find_scenarios", "load_scenario"]
