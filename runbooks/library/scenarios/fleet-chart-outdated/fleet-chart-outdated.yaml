format: 1
title: Rancher was upgraded, and a pinned image keeps the old Fleet
page: Since last week's upgrade of Rancher, the pages under Continuous Delivery show errors.
installation: {fleet: 0.12.4}
management:
  objects:
    - {kind: Setting, metadata: {name: server-version}, value: v2.12.3}
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: rancher-config, namespace: cattle-system}
      data:
        fleet: |
          image:
            repository: registry.example.com/rancher/fleet
            tag: v0.12.4
reactions:
  - when: {manual: unblock-upgrade}
    after: 90
    management:
      remove: [ConfigMap/rancher-config]
      objects:
        - kind: Pod
          metadata: {name: fleet-controller-*}
          spec: {containers: [{name: fleet-controller, image: "rancher/fleet:v0.13.4"}]}
expect:
  findings:
    - {runbook: fleet-chart-outdated, target: server-version, cause: image-pinned, evidence: comes with Fleet 0.13}
  runs: [{runbook: fleet-chart-outdated, manual: [unblock-upgrade], outcome: resolved, writes: []}]
drill:
  symptom: rancher
  decision: [fix, escalate]
  because: You can remove the pinned tag, but that upgrades every agent, so Rancher's owners may want to plan it.
  hints:
    - Which version of Fleet comes with this Rancher, and which one runs?
    - Rancher passes values to Fleet's chart. Where can an admin set them?
