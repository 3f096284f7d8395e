"""Writes a small runbook that works, with its scenarios, to be changed into a real one."""

import re
from collections.abc import Iterable, Mapping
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
    check_id(runbook_id, catalog)
    files = {
        folder / str(source.relative_to(_STARTER)).replace(_PLACEHOLDER, runbook_id): (
            source.read_text(encoding="utf-8").replace(_PLACEHOLDER, runbook_id)
        )
        for source in sorted(_STARTER.rglob("*.yaml"))
    }
    check_unused(files, folder)
    write_new(files, folder)
    return list(files)


def check_id(name: str, catalog: Catalog) -> None:
    if not _ID.fullmatch(name) or parse_document(name, "id").data != name:
        raise UserError(
            f"`{name[:80]}` cannot be an id. Use up to 63 lowercase letters, digits and"
            " dashes, as in certificate-stuck."
        )
    if name in catalog:
        origin = catalog.working(name).origin
        raise UserError(f"`{name}` already exists ({origin}). Choose another id.")


def check_unused(paths: Iterable[Path], folder: Path) -> None:
    scenarios = find_scenarios([folder])
    for path in paths:
        if taken := path if path.exists() or path.is_symlink() else scenarios.get(path.stem):
            raise UserError(f"{taken} exists. Choose another id, or move it away.")


def write_new(files: Mapping[Path, str], folder: Path) -> None:
    """All of them or none."""
    written: list[Path] = []
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                written.append(path)
                file.write(text)
    except OSError as error:
        for path in written:
            path.unlink()
        raise UserError(
            f"Cannot write in {folder}: {error.strerror}. Name another folder."
        ) from None
