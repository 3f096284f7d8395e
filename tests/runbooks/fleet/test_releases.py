import pytest

from tests.runbooks.fleet.objects import call, fleet

# What HelmReleaseName of Fleet 0.16.1 returns.
RELEASES = {
    "shop-web": "shop-web",
    "shop--web": "shop-web",
    "shop-v1.2": "shop-v1-2-04f43446",
    "Shop/Web": "shop-web-a6fdbd0f",
    "a" * 53: "a" * 53,
    "a" * 54: "a" * 47 + "-eced9",
    "a" * 46 + "-" + "b" * 10: "a" * 46 + "-feb21",
    "x." + "y" * 60: "x-" + "y" * 45 + "-b4728",
    "---": "9efc314b65237d5d646e1b81",
}


def release_of(name, **fields):
    deployment = fleet("BundleDeployment", "home/any", **fields)
    deployment["metadata"]["name"] = name
    return call("helm_release_name", [], deployment=deployment)


@pytest.mark.parametrize(("name", "release"), RELEASES.items())
def test_a_release_is_named_as_fleet_names_it(name, release):
    assert release_of(name) == release


def test_a_chosen_name_is_used_as_it_is():
    assert release_of("shop-web", spec={"options": {"helm": {"releaseName": "web.1"}}}) == "web.1"
