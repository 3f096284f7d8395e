"""The few parts of the official client that are used.

Importing any of them would first run the package's `__init__`, which loads its kubeconfig loader,
OAuth, websockets and more. That takes a tenth of a large triage, so the packages are left empty.
"""

import sys
from importlib.util import find_spec, module_from_spec

for _package in ("kubernetes", "kubernetes.utils"):
    if _package not in sys.modules and (_spec := find_spec(_package)):
        sys.modules[_package] = module_from_spec(_spec)

from kubernetes.client.configuration import Configuration  # noqa: E402
from kubernetes.client.rest import RESTClientObject, should_bypass_proxies  # noqa: E402

__all__ = ["Configuration", "RESTClientObject", "should_bypass_proxies"]
