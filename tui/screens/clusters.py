"""The fleet at a glance, from triage's read."""

from collections import Counter

from runbooks.core.clock import format_age
from runbooks.core.model import RunRequest, with_display_name
from runbooks.core.wording import count
from runbooks.report.narration import Line, Tone
from runbooks.triage import Finding
from runbooks.triage.report import ClusterState
from tui.keys import key
from tui.screens.listing import Tab
from tui.screens.triage import TriageScreen
from tui.triage_state import TriageState
from tui.widgets.table import Item

BAR_WIDTH = 30

_SIGNS: dict[str, tuple[str, Tone]] = {"Ready": ("✓", "good"), "Silent": ("✗", "bad")}
_OTHER: tuple[str, Tone] = ("!", "warning")


class ClustersScreen(Tab):
    ABOUT = (
        "These are Fleet's Clusters. Those with problems come first. Silent means that the agent"
        " no longer checks in, even if the Cluster's status still says Ready."
    )
    COLUMNS = ("STATE", "CLUSTER", "LAST SEEN", "BUNDLES", "FINDING")
    BINDINGS = [
        key("enter", "open", "open", "Open the runbook for this cluster's finding"),
        key("ctrl+r,r", "refresh", "refresh", "Read the cluster again"),
    ]

    def __init__(self, triage_screen: TriageScreen) -> None:
        super().__init__("Clusters")
        self._triage_screen = triage_screen

    def on_mount(self) -> None:
        self.watch(self._triage_screen, "triage", self._show)

    def describe(self, item: Item | None) -> None:
        """The pane shows the totals instead."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return bool(self.table.current and self.table.current.value)
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        assert self.table.current
        finding = self.table.current.value
        self.app.open_run(RunRequest("run", finding.runbook.id, tuple(finding.run_targets)))

    def action_refresh(self) -> None:
        self._triage_screen.action_refresh()

    def _show(self, triage: TriageState) -> None:
        clusters = triage.report.clusters if triage.report else []
        findings = reversed(triage.report.findings if triage.report else [])
        by_target = {each.target.key: each for each in findings}
        self.all_items = [
            _item(x, by_target.get(f"Cluster/{x.namespace}/{x.name}")) for x in clusters
        ]
        self.title_bar.note = triage.status
        self.caption(count(clusters, "cluster") if clusters else triage.headline)
        nothing = triage.error or ("" if triage.busy else "Could not read any Cluster.")
        self.show_detail("By state", _totals(clusters) or [Line("quiet", nothing)])
        self.fill()


def _item(cluster: ClusterState, finding: Finding | None) -> Item:
    sign, tone = _SIGNS.get(cluster.state, _OTHER)
    seconds, path = cluster.seconds_since_check_in, f"{cluster.namespace}/{cluster.name}"
    seen = "never" if seconds is None else f"{format_age(seconds)} ago"
    if seconds is not None and not cluster.age_is_known:
        seen = f"≥ {seen}" if seconds >= 1 else "unknown"
    runbook = finding.runbook.id if finding else ""
    label = with_display_name(path, cluster.display_name)
    cells = (f"{sign} {cluster.state}", label, seen, cluster.ready_bundles or "-", runbook)
    return Item(path, cells, finding, tone)


def _totals(clusters: list[ClusterState]) -> list[Line]:
    states = Counter(each.state for each in clusters)
    width = max(map(len, states), default=0)
    return [
        Line(
            _SIGNS.get(state, _OTHER)[1],
            f"{state:<{width}} {number:>5}  {'■' * max(BAR_WIDTH * number // len(clusters), 1)}",
        )
        for state, number in states.items()
    ]
