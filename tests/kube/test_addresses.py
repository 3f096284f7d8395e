import pytest

from kube.text.redaction import redact_address


@pytest.mark.parametrize("url", ["https://auth:6443", "https://[::1]:6443/k8s/clusters/local"])
def test_a_host_stays_whole(url):
    assert redact_address(url) == url


@pytest.mark.parametrize(
    "url", ["https://jane:sesame@host", "https://sesame@host:1", "https://host/a?token=sesame"]
)
def test_credentials_are_masked(url):
    assert "sesame" not in redact_address(url) and "host" in redact_address(url)
