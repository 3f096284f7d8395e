"""Probes and steps that are written once, in a library's `shared` folder."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from kube.text.documents import Document
from runbooks.format.probes import Probe
from runbooks.format.runbook import Runbook, SharedFile
from runbooks.format.steps import Step

_PREFIX = "built_in_"


class Shared:
    def __init__(self) -> None:
        self.probes: dict[str, Probe] = {}
        self.fixes: dict[str, Step] = {}
        self._files: list[tuple[tuple[str, ...], Document]] = []

    def add(self, document: Document, file: SharedFile) -> None:
        self.probes |= file.probes
        self.fixes |= {step.id: step for step in file.fixes}
        words = [f"shared.{name}" for name in file.probes] + [step.id for step in file.fixes]
        self._files.append((tuple(words), document))

    def withdraw(self, fixes: Collection[str]) -> None:
        self.fixes = {key: step for key, step in self.fixes.items() if key not in fixes}

    def used_by(self, text: str) -> list[Document]:
        """The shared files that a runbook's text mentions, directly or through one another."""
        documents: list[Document] = []
        texts = [text]
        while found := [
            document
            for words, document in self._files
            if document not in documents and any(_mentions(each, words) for each in texts)
        ]:
            documents += found
            texts = [document.text for document in found]
        return documents

    def resolve(self, runbook: Runbook) -> Runbook:
        return replace(runbook, steps=[self._resolve(step) for step in runbook.steps])

    def _resolve(self, step: Step) -> Step:
        """The step's own guards come first, as only they can lead to another of its steps."""
        if not step.use:
            return step
        shared = self.fixes[step.use]
        verify = shared.verify
        if step.verify and shared.verify:
            stages = [*shared.verify.stages, *step.verify.stages]
            stop_if = [*shared.verify.stop_if, *step.verify.stop_if]
            fail_if = [*shared.verify.fail_if, *step.verify.fail_if]
            verify = replace(step.verify, stages=stages, stop_if=stop_if, fail_if=fail_if)
        return replace(
            step,
            use=None,
            fix=shared.fix,
            manual=shared.manual,
            title=step.title or shared.title,
            explain="\n\n".join(filter(None, [step.explain.strip(), shared.explain])),
            guards=[*step.guards, *shared.guards],
            warnings=[*step.warnings, *shared.warnings],
            remember=shared.remember | step.remember,
            verify=verify,
            teach="\n\n".join(filter(None, [step.teach.strip(), shared.teach])),
            quiz=step.quiz or shared.quiz,
        )


@lru_cache(maxsize=4096)
def _mentions(text: str, words: tuple[str, ...]) -> bool:
    """The shared files would otherwise be searched again for each runbook."""
    return any(word in text for word in words)


def with_other_names(data: Any, names: Collection[str], *, defines: bool = False) -> Any:
    """A built-in file, in which these shared probes have a prefix. A shared file `defines` them."""
    if isinstance(data, str):
        return re.sub(rf"\bshared\.({'|'.join(names)})\b", rf"shared.{_PREFIX}\1", data)
    if isinstance(data, list):
        return [with_other_names(each, names) for each in data]
    if not isinstance(data, dict):
        return data
    result = {key: with_other_names(value, names) for key, value in data.items()}
    if defines:
        probes = result.get("probes", {}).items()
        result["probes"] = {_PREFIX * (name in names) + name: probe for name, probe in probes}
    return result
