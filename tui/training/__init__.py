"""The screens of `fleetmedic train`."""
