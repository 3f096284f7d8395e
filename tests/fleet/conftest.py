"""One installation at a time. Tests leave it healthy; one that fails takes it along."""

import pytest

from tests.fleet import proofs
from tests.fleet.lab import programs, samples
from tests.fleet.lab.installation import Installation
from tests.fleet.lab.medic import Medic


class Installations:
    def __init__(self, make, version=None):
        self._make, self.version = make, version
        self.fleet = None

    def empty(self):
        self.clear()
        self.fleet = self._make().__enter__()
        return self.fleet

    def healthy(self):
        if not self.fleet:
            self.empty().install()
            self.fleet.register()
            self.fleet.deploy_shop()
        self.fleet.wait_until_settled()
        return self.fleet

    def clear(self):
        if self.fleet:
            self.fleet.__exit__()
        self.fleet = None


@pytest.fixture(scope="session", params=programs.VERSIONS)
def installations(request):
    if reason := programs.obstacle(request.param):
        pytest.skip(reason)
    installations = Installations(lambda: Installation(request.param), request.param)
    yield installations
    installations.clear()


def lend(installations, prepare, request):
    failures = request.session.testsfailed
    try:
        fleet = prepare()
    except BaseException:
        installations.clear()
        raise
    fleet.proved.clear()
    yield fleet
    passed = request.session.testsfailed == failures
    test = f"{request.node.path.stem}::{request.node.originalname}"
    proofs.record(test, fleet.version, fleet.proved if passed else ())
    if not passed:
        samples.save(fleet, f"failed-{request.node.originalname}")
        installations.clear()


@pytest.fixture
def fleet(installations, request):
    """Fleet with the cluster `edge`, on which the GitRepo `shop` is deployed."""
    yield from lend(installations, installations.healthy, request)


@pytest.fixture
def empty(installations, request):
    """Two clusters without Fleet. The test must leave what `fleet` promises."""
    yield from lend(installations, installations.empty, request)


@pytest.fixture
def medic(fleet):
    return Medic(fleet)
