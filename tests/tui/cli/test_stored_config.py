from pathlib import Path

from runbooks.core.config import ContextConfig, Flags
from tui.settings import Settings

HERE = Path(__file__).parent


def test_a_config_of_format_1_reads_whole():
    settings = Settings(Flags(config=HERE / "config-v1.yaml"))
    assert (settings.read_only, settings.config.request_timeout) == (False, "10s")
    assert (settings.runbook_folders, settings.audit_path) == (
        [HERE / "team"],
        HERE / "state/audit.jsonl",
    )
    assert settings.config.contexts == {
        "arn:aws:eks:eu-west-1:1:cluster/prod": ContextConfig(
            production=True, downstream=["edge-1", "edge-2"], namespace="fleet-default"
        ),
        "edge-2": ContextConfig(read_only=True),
    }
