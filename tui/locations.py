"""Where fleetmedic keeps its files: the XDG folders, on macOS too, as kubectl's users expect."""

from pathlib import Path

from platformdirs.unix import Unix

_FOLDERS = Unix("fleetmedic")


def config_file() -> Path:
    usual, other = (_FOLDERS.user_config_path / name for name in ("config.yaml", "config.yml"))
    return other if other.exists() and not usual.exists() else usual


def user_runbooks() -> Path:
    return _FOLDERS.user_config_path / "runbooks"


def audit_file() -> Path:
    return _FOLDERS.user_state_path / "audit.jsonl"


def simulated_beside(audit: Path) -> Path:
    """Demos and drills never share a file with real runs."""
    return audit.with_name(f"{audit.stem}-simulated{audit.suffix}")


def crash_report() -> Path:
    return _FOLDERS.user_state_path / "crash.txt"
