"""One request to an address that the user gave, to see who answers there."""

from kube.errors import Unreachable
from kube.kubeconfig import Cluster, Context, User
from kube.live.credentials import Credential
from kube.live.exchange import NoAnswer, Reply
from kube.live.failures import one_line
from kube.live.wire import Request, Wire


def fetch_anonymously(server: str, path: str, timeout: float) -> Reply:
    """It sends no credential and follows no redirect, so any certificate will do."""
    cluster = Cluster(server=server, insecure_skip_tls_verify=True)
    context = Context(server, server, "", cluster, User(), "", b"", b"", b"")
    try:
        return Wire(context).prepare(Request(f"get {path}", path), Credential())(timeout)
    except NoAnswer as error:
        raise Unreachable(one_line(str(error))) from None
