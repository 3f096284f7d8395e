format: 1
title: Rancher's own override names the wrong image
based_on: cluster-agent-wrong-image
management:
  objects:
    - {kind: Cluster.management.cattle.io, metadata: {name: c-m-edge2}, spec: {agentImageOverride: "rancher/fleet-agent:v0.9.5"}}
reactions:
  - when: {manual: clear-override}
    management:
      objects: [{kind: Cluster.management.cattle.io, metadata: {name: c-m-edge2}, spec: {agentImageOverride: ""}}]
expect:
  findings: [{runbook: cluster-agent-wrong-image, target: fleet-default/edge-2}]
  runs:
    - runbook: cluster-agent-wrong-image
      set: {image: "rancher/rancher-agent:v2.8.5"}
      approve: [set-image]
      outcome: stopped
      writes: []
      says: [Rancher would undo your change]
    - runbook: cluster-agent-wrong-image
      set: {image: "rancher/rancher-agent:v2.8.5"}
      manual: [clear-override]
      approve: [set-image]
      outcome: applied-not-resolved
      writes: [{step: set-image, object: Deployment/cattle-cluster-agent}]
