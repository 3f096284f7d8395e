# What everyone should do first: the commonest pages, over most of the stages.
first:
  - git-auth-failed
  - git-job-failed
  - values-template-error
  - cluster-offline
  - helm-release-pending
  - workload-not-ready
  - bundle-modified-drift
  - healthy-rollout

# Faults that have nothing to do with each other, and change no object in common.
two_faults:
  - git-host-key-rejected+workload-not-ready
  - git-auth-failed+rancher-tunnel-down
  - helm-release-pending+deletion-stuck
  - deletion-stuck+agent-not-applying
  - shard-unserved+rancher-tunnel-down
  - git-host-key-rejected+bundle-modified-drift

# By a scenario's `drill.symptom`. They name no object, and healthy drills get them too.
alerts:
  late:
    - A team says that its last change has not arrived everywhere.
    - Tonight's release has not been confirmed, and its owner has paged you.
    - A developer sees an old version in production, and asks you why.
  missing:
    - A team cannot find something that it expected to be deployed by now.
    - A smoke test has failed, because what it tests is not there.
  unready:
    - Monitoring reports that something in Fleet has not reached its wanted state.
    - The dashboard for Continuous Delivery is not all green.
  rancher:
    - People say that Rancher is not working as usual, and they suspect Fleet.
    - Rancher's owners have seen a problem, and ask you to look tonight.
