format: 1
title: The agent panics on a bundle that has only valuesFrom
installation: {fleet: 0.12.1}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {helm: {valuesFrom: [{configMapKeyRef: {name: web-values}}]}}}
      status: {appliedDeploymentID: "s-earlier:1"}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-45s, message: WaitApplied(1)}]
downstream:
  edge-2:
    logs:
      - pod: fleet-agent-*
        lines:
          - age: 40s
            text: &line >-
              {"level":"error","msg":"Reconciler error","BundleDeployment":{"name":"shop-web","namespace":"$(Cluster/edge-2 status.namespace)"},"error":"panic:
              assignment to entry in nil map [recovered]"}
          - {age: 30s, text: *line}
          - {age: 20s, text: *line}
          - {age: 10s, text: *line}
expect:
  findings:
    - {runbook: agent-not-applying, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web, cause: values-from-panics}
