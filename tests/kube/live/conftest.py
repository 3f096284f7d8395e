import pytest

from kube.kubeconfig import Kubeconfig
from kube.live import Connection
from tests.harness.controlplane import write_kubeconfig
from tests.harness.proxy import Proxy


@pytest.fixture
def proxy(management):
    with Proxy(management) as running:
        yield running


@pytest.fixture
def reach(tmp_path):
    """Connect to what `plane.context()` or `proxy.context()` describes."""

    def connection(context, timeout=60, **options):
        file = write_kubeconfig(tmp_path / "config", {"test": context})
        return Connection(Kubeconfig.load(str(file)).select(), timeout=timeout, **options)

    return connection
