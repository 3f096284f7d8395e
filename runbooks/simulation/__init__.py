"""Scenario files, and the simulated clusters that play them."""

from runbooks.simulation.loader import find_scenarios, load_scenario
from runbooks.simulation.playback import Simulation
from runbooks.simulation.scenario import Scenario

__all__ = ["Scenario", "Simulation", "find_scenarios", "load_scenario"]
