format: 1
title: A job is at work, one GitRepo polls hourly, and another not at all
based_on: gitrepo-not-syncing-lost-job
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, spec: {disablePolling: true}, status: {lastPollingTriggered: now-20d}}
    - {kind: GitRepo, metadata: {name: platform}, spec: {pollingInterval: 1h0m0s}, status: {lastPollingTriggered: now-58m}}
    - apiVersion: batch/v1
      kind: Job
      metadata:
        name: shop-77aa1
        namespace: fleet-default
        creationTimestamp: now-4m
        ownerReferences: [{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, name: shop, uid: gitrepo-1}]
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: fleet, image: "rancher/fleet:v0.13.4"}]}}}
      status: {active: 1}
