"""A cluster as files hold it: support archives, saved kubectl output and our own snapshots."""

from kube.access import PartialList
from kube.dumps.loading import open_dumps
from kube.dumps.reader import Dump
from kube.dumps.recorder import Recorder
from kube.dumps.snapshot import write_snapshot

__all__ = ["Dump", "PartialList", "Recorder", "open_dumps", "write_snapshot"]
