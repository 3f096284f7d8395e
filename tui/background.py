"""Slow work, kept off the screen's thread."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from textual.dom import DOMNode

from kube.errors import KubeError
from kube.text.redaction import redact_text
from runbooks.core.errors import UserError
from tui.crash import report_crash

T = TypeVar("T")


def in_background(
    node: DOMNode,
    group: str,
    work: Callable[[], T],
    done: Callable[[T], object],
    failed: Callable[[str], object],
) -> None:
    """Newer work in the same group, or closing `node`, discards the result.

    Textual's own thread workers would keep the program from ending while a server hangs.
    """

    def run(future: Future[T]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    async def wait() -> None:
        future = Future[T]()
        threading.Thread(target=run, args=(future,), daemon=True).start()
        try:
            result = await asyncio.wrap_future(future)
        except Exception as error:
            failed(explain(error))
        else:
            done(result)

    # Not yet a coroutine: one that is cancelled before it starts would leave a warning.
    worker: Any = wait
    node.run_worker(worker, group=group, exclusive=True)


def explain(error: Exception) -> str:
    if isinstance(error, UserError | KubeError):
        text = redact_text(str(error))
        return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
    return report_crash(error)
