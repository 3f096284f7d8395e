"""The start of a run: which targets have the incident."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from kube.objects import Object, Ref, ref_of, resource_for
from kube.text.redaction import redact_text
from runbooks.catalog import Catalog
from runbooks.core import names
from runbooks.core.errors import Unknown, UserError, suggest
from runbooks.core.model import ClusterInfo, Target
from runbooks.core.status import errors_of
from runbooks.core.wording import count, impact, listing, run_command
from runbooks.engine.additions import needs_additions
from runbooks.fleet.deliveries import SOURCES
from runbooks.fleet.lineage import affected, bundles_of, deployments_of
from runbooks.fleet.lookup import NoSuchName, find_named
from runbooks.fleet.progress import is_settled
from runbooks.fleet.rancher import display_name
from runbooks.format.cases import Manual
from runbooks.format.runbook import Runbook
from runbooks.journal import events as e
from runbooks.language.filters import without_environment
from runbooks.probes import detection
from runbooks.probes.causes import Instructions, instructions, messages_of
from runbooks.probes.clusters import empty_workspace, use_management_cluster
from runbooks.probes.detection import Detection
from runbooks.probes.rancher_proxy import reach
from runbooks.probes.scope import Scope
from runbooks.probes.view import View

# The targets whose messages are recorded, and how many of each and how much of one.
MAX_QUOTED, MAX_MESSAGES, MAX_LENGTH = 20, 3, 2000


@dataclass
class Diagnosis:
    """`not_applicable` says why nothing was looked at.

    `unsettled` are BundleDeployments of what was named, which may have a fault on their cluster.
    """

    found: list[Detection] = field(default_factory=list)
    unchecked: list[e.Unchecked] = field(default_factory=list)
    not_applicable: str = ""
    unsettled: list[Object] = field(default_factory=list)

    def events(self, catalog: Catalog) -> list[e.Event]:
        found = enumerate(self.found)
        return [*(diagnosed(x, catalog, n < MAX_QUOTED) for n, x in found), *self.unchecked]


def diagnose(
    runbook: Runbook, base: Scope, here: ClusterInfo, wanted: Sequence[str], *, study: bool
) -> Diagnosis:
    """Raises UserError for a target that does not exist. With `study`, a healthy one will do."""
    if runbook.is_procedure:
        _check_request(runbook, base, here, wanted)
    if runbook.about_fleet and here.role == "downstream":
        reason = "targets are read on the management cluster, and this is a downstream one"
        unread = [e.Unchecked(text, reason) for text in wanted]
        return Diagnosis([detection.judge(runbook, base.on(None), [])], unread)
    if runbook.about_fleet and here.role == "no-fleet":
        reason = f"Fleet is not installed on {here.context}. Choose another --context"
        return Diagnosis(unchecked=[e.Unchecked(runbook.target, reason)])
    try:
        doubts = detection.check_requirements(runbook, base.view)
    except detection.NotApplicable as reason:
        return Diagnosis(not_applicable=f"This runbook does not apply here: {reason}.")

    def look(view: View) -> Diagnosis:
        scope = base.on(None, view)
        return _named(runbook, scope, doubts, wanted) if wanted else _swept(runbook, scope, doubts)

    result = look(base.view.without_rancher())
    if reach(base.view, [*(each.scope.obj for each in result.found), *result.unsettled]):
        result = look(base.view)
    if not result.unchecked and all(each.verdict == "absent" for each in result.found):
        result.unchecked = [e.Unchecked("everything", x) for x in base.view.faults()[:3]]
    if study and not (wanted or result.found):
        with suppress(Unknown):
            for obj in base.view.management.find(runbook.target, base.view.clusters.workspace)[:1]:
                result.found.append(_judged(runbook, base, doubts, obj))
    return result


def _check_request(runbook: Runbook, base: Scope, here: ClusterInfo, wanted: Sequence[str]) -> None:
    if not wanted:
        form = "KIND/NAMESPACE/NAME" if runbook.other_targets else "NAMESPACE/NAME"
        raise UserError(
            f"{runbook.id} needs a target, from {' or '.join(runbook.target_resources)}."
            f" Name one: {run_command(runbook.id, [form])}"
        )
    if runbook.about_fleet and here.role == "downstream":
        advice = use_management_cluster(base.view.clusters)
        raise UserError(f"{here.context} is a downstream cluster. {advice}")


def _swept(runbook: Runbook, base: Scope, doubts: list[Unknown]) -> Diagnosis:
    sweep = detection.sweep(runbook, base, doubts)
    result = Diagnosis()
    unseen: dict[str, list[str]] = {str(error): [] for error in sweep.unchecked}
    for ref, each in sorted(sweep.detections.items()):
        if each.found:
            result.found.append(each)
        else:
            # Only a finding or an explicit --target may lead to a fix.
            unseen.setdefault(str(each.unseen[0]), []).append(ref.path)
    rest = f"other {runbook.target}" if result.found else runbook.target
    for reason, paths in unseen.items():
        what = paths[0] if len(paths) == 1 else count(paths, "target")
        result.unchecked.append(e.Unchecked(what if paths else rest, reason))
    view = base.view
    if (
        runbook.about_fleet
        and not result.found
        and (why := empty_workspace(view.clusters, view.management))
    ):
        result.unchecked.append(e.Unchecked(runbook.target, why))
    return result


def _named(
    runbook: Runbook, base: Scope, doubts: list[Unknown], wanted: Sequence[str]
) -> Diagnosis:
    result, judged = Diagnosis(), dict[Target, Detection]()
    for text in wanted:
        try:
            objects, owned = _objects_named(text.strip(), runbook, base)
        except Unknown as error:
            result.unchecked.append(e.Unchecked(text, str(error)))
            continue
        if runbook.is_procedure:
            objects, owned = _only_one(text, objects or owned), []
        # A GitRepo and its Bundle can share a name.
        verdicts = [_judged(runbook, base, doubts, obj) for obj in objects]
        kept = [each for each in verdicts if each.verdict != "absent"] or verdicts[:1]
        result.unsettled += [
            x for x in owned if x["kind"] == "BundleDeployment" and not is_settled(x)
        ]
        # Nobody has named these themselves, so only a finding may lead to a fix.
        for each in (detection.judge(runbook, base.on(obj), doubts) for obj in owned):
            if each.found:
                kept.append(each)
            elif each.verdict == "unknown":
                result.unchecked.append(e.Unchecked(each.target.ref.path, str(each.unseen[0])))
        judged |= {each.target: each for each in kept}
    result.found = list(judged.values())
    return result


def _only_one(text: str, objects: list[Object]) -> list[Object]:
    """No finding tells which of a GitRepo and a Cluster of the same name is meant."""
    if len(objects) > 1:
        keys = sorted(detection.target_of(obj).key for obj in objects)
        raise UserError(f"`{text[:200]}` is ambiguous. Write one of: {listing(keys, 10)}.")
    return objects


def _judged(runbook: Runbook, base: Scope, doubts: list[Unknown], obj: Object) -> Detection:
    return detection.judge(runbook, base.on(obj), doubts, named=True)


def _objects_named(text: str, runbook: Runbook, base: Scope) -> tuple[list[Object], list[Object]]:
    """Those with this NAME, NAMESPACE/NAME or KIND/NAMESPACE/NAME, or else those that it owns."""
    reader, resources = base.view.management, runbook.target_resources
    *parts, name = text.split("/")
    if not name or len(parts) > 2:
        raise UserError(f"`{text[:200]}` is not a target. Write --target NAMESPACE/NAME.")
    kind = parts[0] if len(parts) == 2 else ""
    namespace = parts[-1] if parts else base.view.clusters.workspace
    # Another kind that cannot be read must not stand in the way of the one that was named.
    resources = [each for each in resources if _is_kind(each, kind)] or resources
    ranchers = [each for each in resources if each in names.WITHOUT_NAMESPACE]
    resources = [each for each in resources if each not in ranchers]
    if namespace:
        found = list(filter(None, (reader.get(Ref(each, namespace, name)) for each in resources)))
    else:
        found = [o for each in resources for o in reader.having(each, "", "metadata.name", name)]
    if not found:
        missing = detection.missing_objects(runbook, base)
        found = [
            obj for obj in missing if text.endswith(ref_of(obj).path) or text == ref_of(obj).name
        ]
    found = [obj for obj in found if kind.lower() in ("", obj["kind"].lower())]
    if found:
        return _unambiguous(name, found), []
    # Rancher's Cluster only stands for a Fleet Cluster that does not exist yet.
    if resources and (owned := _owned_by(text, resources, base)):
        return [], owned
    of_rancher = (obj for each in ranchers for obj in reader.find(each))
    if found := [x for x in of_rancher if name in (ref_of(x).name, display_name(x))]:
        return _unambiguous(name, found), []
    resources = resources or ranchers
    known = _paths(obj for each in resources for obj in reader.find_all(each, namespace))
    among = " or ".join(resources) if runbook.is_procedure else resources[0]
    raise UserError(f"There is no `{text[:200]}` among {among}. {suggest(text, known)}")


def _unambiguous(name: str, found: list[Object]) -> list[Object]:
    if len(paths := _paths(found)) > 1:
        raise UserError(f"`{name}` is ambiguous. Write one of: {', '.join(sorted(paths)[:10])}.")
    return found


def _owned_by(text: str, resources: list[str], base: Scope) -> list[Object]:
    """People know a delivery by its GitRepo, HelmOp, Bundle or Cluster, or by a display name."""
    reader = base.view.management
    try:
        owner = find_named(reader, text, base.view.clusters.workspace)
    except NoSuchName:
        return []
    resource = ref_of(owner).resource
    owned = [owner] if resource in resources else []
    if base.runbook.is_procedure:
        # It would change all that the owner has, and nobody has named those.
        return owned
    if names.BUNDLES in resources and resource in SOURCES:
        owned += bundles_of(reader, owner)
    if names.BUNDLE_DEPLOYMENTS in resources:
        owned += deployments_of(reader, owner=owner)
    return owned


def _is_kind(resource: str, kind: str) -> bool:
    return bool(kind) and resource_for("v1", kind.capitalize()) == resource.partition(".")[0]


def _paths(objects: Iterable[Object]) -> set[str]:
    return {ref_of(obj).path for obj in objects}


def diagnosed(found: Detection, catalog: Catalog, quoted: bool = False) -> e.Diagnosed:
    reaches = ""
    if (found.found or found.verdict == "requested") and found.scope.obj:
        reaches = impact(*affected(found.reached(), found.scope.view.management))
    unseen = list(dict.fromkeys(map(str, found.unseen)))
    cause, advice = found.cause(), Instructions("", (), "")
    plain = catalog.plain
    alone = found.scope.under(plain.working(found.scope.runbook.id).runbook, plain.library)
    if cause and not found.scope.runbook.advises_in_a_step:
        advice = instructions(Manual(with_cause=True), alone, found.scope)
    elif cause and found.scope.cause and found.scope.cause.case.is_added:
        # The step that gives the advice may lie on a way that was never meant for this cause.
        advice = instructions(Manual(with_cause=True), found.scope)
    stage, since = found.stage_and_start() if found.found else (None, None)
    return e.Diagnosed(
        found.target,
        found.verdict,
        [*found.evidence(), *_own_cause(found, alone)],
        unseen,
        reaches,
        downstream=found.needs_context,
        cause=cause,
        advice=advice.text,
        commands=list(advice.commands),
        snippet=advice.snippet,
        stage=stage,
        since=since,
        read_through=way.server if (way := found.scope.proxied) else "",
        by_addition=needs_additions(found, alone),
        messages=quoted_messages(found.scope) if quoted and found.found else [],
        complaints=_complaints(found.scope.obj or {}) if quoted and found.found else [],
    )


def _own_cause(found: Detection, alone: Scope) -> list[str]:
    """What an added case has taken the place of."""
    with suppress(Unknown):
        named = found.cause(with_text=False) and found.scope.cause
        if named and named.case.is_added and alone.cause:
            return [f"By itself, the runbook names this cause: {alone.cause.text}"]
    return []


def quoted_messages(scope: Scope) -> list[str]:
    """Redacted, and short enough to keep."""
    messages = messages_of(scope.runbook, scope.redacted)
    return [_kept(each) for each in messages[:MAX_MESSAGES]]


def _complaints(obj: Object) -> list[e.Complaint]:
    errors = errors_of(obj)[:MAX_MESSAGES]
    return [e.Complaint(str(x.get("type")), x["status"], _kept(x["message"])) for x in errors]


def _kept(message: object) -> str:
    """The end of a long message names the cause. A cut must not part a secret from its mark."""
    return redact_text(without_environment(str(message)))[-MAX_LENGTH:].strip()
