format: 1
title: An agent on Fleet 0.6 has left its old registrations behind
page: etcd on the management cluster keeps growing, and Rancher is slow.
installation: {fleet: 0.6.0}
management:
  objects:
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old01, creationTimestamp: now-31d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old02, creationTimestamp: now-32d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old03, creationTimestamp: now-33d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old04, creationTimestamp: now-34d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old05, creationTimestamp: now-35d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old06, creationTimestamp: now-36d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old07, creationTimestamp: now-37d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old08, creationTimestamp: now-38d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-old09, creationTimestamp: now-39d}}
    - {like: ClusterRegistration/request-edge-1, metadata: {name: request-later, creationTimestamp: now-2d}, status: {granted: null}}
expect:
  findings: [{runbook: stale-cluster-registrations, target: fleet-default/edge-1, evidence: has 11 ClusterRegistrations}]
  unchecked: []
  runs:
    - runbook: stale-cluster-registrations
      approve: [delete-outdated]
      outcome: resolved
      writes:
        - {step: delete-outdated, object: ClusterRegistration/request-old09}
        - {step: delete-outdated, object: ClusterRegistration/request-old08}
        - {step: delete-outdated, object: ClusterRegistration/request-old07}
        - {step: delete-outdated, object: ClusterRegistration/request-old06}
        - {step: delete-outdated, object: ClusterRegistration/request-old05}
        - {step: delete-outdated, object: ClusterRegistration/request-old04}
        - {step: delete-outdated, object: ClusterRegistration/request-old03}
        - {step: delete-outdated, object: ClusterRegistration/request-old02}
        - {step: delete-outdated, object: ClusterRegistration/request-old01}
drill:
  symptom: rancher
  decision: fix
  because: You can delete the registrations that are older than the newest granted one.
  hints:
    - Count Fleet's objects by kind.
    - One registration of each cluster is in use. Find out which.
