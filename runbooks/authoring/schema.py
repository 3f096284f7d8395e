"""JSON Schemas for editors, generated from the models."""

from typing import Any

import msgspec

from runbooks.format.extension import Extension
from runbooks.format.risks import RiskFile
from runbooks.format.runbook import Runbook, SharedFile
from runbooks.simulation.model import ScenarioFile

MODELS = {
    "runbook": Runbook,
    "extension": Extension,
    "scenario": ScenarioFile,
    "shared": SharedFile,
    "risks": RiskFile,
}


def json_schema(kind: str) -> dict[str, Any]:
    """It knows keys and types. What depends on other keys or files is left to `lint`."""
    schema = msgspec.json.schema(MODELS[kind])
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": f"fleetmedic {kind} file", **schema}
