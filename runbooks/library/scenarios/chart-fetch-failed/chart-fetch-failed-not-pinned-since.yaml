format: 1
title: A HelmOp's version was pinned after a poll failed, so nothing clears the error
installation: {fleet: 0.16.1}
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmOp
      metadata: {name: cache, namespace: fleet-default}
      spec: {pollingInterval: 5m, helm: {repo: "https://charts.example.com", chart: cache, version: 2.4.1}}
      status:
        conditions:
          - {type: Accepted, status: "True", lastUpdateTime: now-2d}
          - {type: Polled, status: "False", lastUpdateTime: now-1h, message: &error "could not get a chart version: error code: 503"}
          - {type: Stalled, status: "True", lastUpdateTime: now-1h, message: *error}
expect: {unchecked: []}
