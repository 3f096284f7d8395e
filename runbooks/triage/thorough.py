"""A triage for those who go on reading afterwards: a snapshot, and the check of an upgrade."""

import math

from runbooks.catalog import Catalog
from runbooks.probes.clusters import ClusterSet, identify_user
from runbooks.probes.view import View
from runbooks.triage.report import Report
from runbooks.triage.scan import triage

# For each kind. It is higher than in a plain triage, because nobody is waiting on an outage.
SINGLE_READS = 400


def thorough_triage(
    clusters: ClusterSet, catalog: Catalog, detailed: float = math.inf
) -> tuple[Report, View]:
    """Raises NoConnection. The View has the lists that triage has read."""
    # This may choose the workspace, which the reader needs.
    identify_user(clusters)
    reader = clusters.read(bulk=True, cached=True, budget=SINGLE_READS)
    return triage(clusters, catalog, detailed=detailed, reader=reader), View(clusters, reader)
