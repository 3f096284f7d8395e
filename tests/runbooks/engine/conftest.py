import pytest

from tests.runbooks.engine.sickness import CURE, HEAD, SICK


@pytest.fixture
def sick(shop):
    def arrange(steps=CURE, becomes="Well", recovering="[edge-1, edge-2, edge-3]", head=HEAD):
        shop.scenario(SICK % (recovering, becomes))
        shop.runbook(head + steps)
        return shop

    return arrange
