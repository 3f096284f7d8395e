format: 1
title: The name is right, and a mirror has Fleet's image under it
based_on: cluster-agent-wrong-image
downstream:
  edge-2:
    objects:
      - kind: Deployment
        metadata: {name: cattle-cluster-agent}
        spec: {template: {spec: {containers: [{name: cluster-register, image: "registry.example.com/rancher/rancher-agent:v2.8.5"}]}}}
expect:
  findings: [{runbook: cluster-agent-wrong-image, target: fleet-default/edge-2, evidence: NAMESPACE is required}]
  runs:
    - runbook: cluster-agent-wrong-image
      set: {image: "registry.example.com/rancher/rancher-agent:v2.8.5"}
      approve: [set-image]
      outcome: refused
      writes: []
      says: [Fix that tag]
