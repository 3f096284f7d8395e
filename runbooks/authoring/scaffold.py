"""Writes a small runbook that works, with its scenarios, to be changed into a real one."""

import re
from pathlib import Path

from kube.text.documents import parse_document
from runbooks.catalog import Catalog
from runbooks.core.errors import UserError
from runbooks.simulation import find_scenarios

_STARTER = Path(__file__).parent / "starter"
_PLACEHOLDER = "my-runbook"
_ID = re.compile(r"(?=.{1,63}\Z)[a-z0-9]+(-[a-z0-9]+)*")


def write_starter(runbook_id: str, folder: Path, catalog: Catalog) -> list[Path]:
    """The runbook's path comes first. Nothing is overwritten, and nothing is left half done."""
    if not _ID.fullmatch(runbook_id) or parse_document(runbook_id, "id").data != runbook_id:
        raise UserError(
            f"`{runbook_id[:80]}` cannot be an id. Use up to 63 lowercase letters, digits and"
            " dashes, as in certificate-stuck."
        )
    if runbook_id in catalog:
        origin = catalog.working(runbook_id).origin
        raise UserError(f"`{runbook_id}` already exists ({origin}). Choose another id.")
    files = {
        folder / str(source.relative_to(_STARTER)).replace(_PLACEHOLDER, runbook_id): source
        for source in sorted(_STARTER.rglob("*.yaml"))
    }
    scenarios = find_scenarios([folder])
    for path in files:
        if taken := path if path.exists() or path.is_symlink() else scenarios.get(path.stem):
            raise UserError(f"{taken} exists. Choose another id, or move it away.")
    written: list[Path] = []
    try:
        for path, source in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                written.append(path)
                file.write(source.read_text(encoding="utf-8").replace(_PLACEHOLDER, runbook_id))
    except OSError as error:
        for path in written:
            path.unlink()
        raise UserError(
            f"Cannot write in {folder}: {error.strerror}. Name another folder."
        ) from None
    return written
