"""What runs in place of a container's image."""

import re
from typing import NamedTuple

from tests.fleet.lab import programs
from tests.fleet.lab.network import ENDPOINTS

# These stand for a workload that fails: one cannot be pulled, and one has a shell.
ABSENT_IMAGE, SHELL_IMAGE = "registry.fleet.test/absent:1", "registry.fleet.test/shell:1"
ON_PATH = "/opt/image"

_FLEET_IMAGE = re.compile(r"(?:.*/)?rancher/(?P<name>fleet|fleet-agent):(?P<version>[^@]+)")
_DEFAULT_COMMANDS = {"fleet": ["fleetcontroller"], "fleet-agent": ["fleetagent"]}


class NotPulled(Exception):
    pass


class Program(NamedTuple):
    """`files` maps paths in the container to ours. The pod's own variables beat `environment`."""

    command: list
    files: dict = {}
    environment: dict = {}
    endpoints: tuple = ENDPOINTS


def command_of(container):
    return [*container.get("command", []), *container.get("args", [])]


def program_for(container):
    """None if it only counts as running. Raises NotPulled."""
    image = container["image"]
    fleet = _FLEET_IMAGE.fullmatch(image)
    if image == ABSENT_IMAGE or (fleet and programs.obstacle(fleet["version"])):
        raise NotPulled(image)
    if fleet:
        command = command_of(container) or _DEFAULT_COMMANDS[fleet["name"]]
        return Program(command, {ON_PATH: programs.folder(fleet["version"])})
    return Program(command_of(container)) if image == SHELL_IMAGE else None
