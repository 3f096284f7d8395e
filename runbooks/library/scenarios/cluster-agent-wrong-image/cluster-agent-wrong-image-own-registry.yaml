format: 1
title: The cluster was imported with a registry of its own
based_on: cluster-agent-wrong-image
management:
  objects:
    - {kind: Setting, metadata: {name: system-default-registry}, value: mirror.example.com}
    - kind: Cluster.management.cattle.io
      metadata: {name: c-m-edge2}
      spec: {importedConfig: {privateRegistryURL: "site.example.com:5000"}}
expect:
  findings: [{runbook: cluster-agent-wrong-image, target: fleet-default/edge-2}]
  runs:
    - runbook: cluster-agent-wrong-image
      set: {image: "mirror.example.com/rancher/rancher-agent:v2.8.5"}
      outcome: stopped
      says: ["Rancher expects site.example.com:5000/rancher/rancher-agent:v2.8.5"]
