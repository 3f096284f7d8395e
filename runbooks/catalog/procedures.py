"""The runbooks that can be started on an object without a finding."""

from runbooks.catalog.loading import Catalog
from runbooks.format.runbook import Runbook


def procedures_for(catalog: Catalog, resource: str) -> list[Runbook]:
    """`resource` is spelt in full, as in `gitrepos.fleet.cattle.io`. A team's own are included."""
    runbooks = (entry.runbook for entry in catalog)
    return [each for each in runbooks if each.is_procedure and resource in each.target_resources]
