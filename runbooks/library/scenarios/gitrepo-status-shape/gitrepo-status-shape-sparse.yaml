format: 1
title: Nothing is known of the installation but one GitRepo
installation: none
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: GitRepo
      metadata: {name: shop, namespace: fleet-local, creationTimestamp: now-5s}
      spec: {repo: "https://git.example.com/acme/shop"}
      status: {resources: [{kind: ConfigMap, name: web, perClusterState: [{}]}]}
expect:
  findings: [{runbook: gitrepo-status-shape, target: fleet-local/shop, confidence: likely}]
  runs:
    - runbook: gitrepo-status-shape
      approve: [reset-status]
      outcome: applied-not-resolved
      writes: [{step: reset-status, object: GitRepo/shop}]
