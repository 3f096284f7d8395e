format: 1
risks:
  - id: pause-forgotten
    title: A paused GitRepo misses the migration
    target: gitrepos.fleet.cattle.io
    fleet: ">=0.15.0"
    where: [{field: spec.paused, is: set}]
    evidence: It is paused.
    effect: It keeps its old Bundles.
    do: Resume it.
    runbook: repo-paused
