"""A cluster as files hold it: support archives, saved kubectl output and our own snapshots."""

from kube.access import PartialList
from kube.files.loading import open_dumps
from kube.files.reader import Dump
from kube.files.recorder import Recorder
from kube.files.snapshot import write_snapshot

__all__ = ["Dump", "PartialList", "Recorder", "open_dumps", "write_snapshot"]
