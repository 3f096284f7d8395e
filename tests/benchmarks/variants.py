"""Two programs to compare triage with: `uncached`, and `floor SERVER CA_FILE TOKEN_FILE`."""

import ssl
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPSConnection
from pathlib import Path

KINDS = ("bundledeployments", "bundles", "clusters", "gitrepos")


def floor(server, ca_file, token_file):
    """Fetches the four cached lists side by side, and neither unpacks nor parses them."""
    headers = {"Authorization": f"Bearer {Path(token_file).read_text()}", "Accept-Encoding": "gzip"}
    tls = ssl.create_default_context(cafile=ca_file)

    def fetch(kind):
        connection = HTTPSConnection(server.removeprefix("https://"), context=tls)
        path = f"/apis/fleet.cattle.io/v1alpha1/{kind}?resourceVersion=0"
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        assert response.status == 200
        response.read()

    with ThreadPoolExecutor() as pool:
        list(pool.map(fetch, KINDS))


def uncached():
    """Triage, with its lists read from etcd in pages as kubectl's are."""
    from kube.live.reader import LiveReader
    from tui.cli import main

    find = LiveReader.find
    LiveReader.find = lambda *arguments, cached: find(*arguments)
    sys.argv = ["fleetmedic", "triage"]
    main()


if __name__ == "__main__":
    {"floor": floor, "uncached": uncached}[sys.argv[1]](*sys.argv[2:])
