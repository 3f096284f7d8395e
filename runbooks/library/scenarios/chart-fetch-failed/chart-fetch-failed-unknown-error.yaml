format: 1
title: The server's answer has a brace in it, so the GitRepo says only "Unknown error"
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        commit: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f
        gitJobStatus: Failed
        conditions: [{type: Stalled, status: "True", lastUpdateTime: now-10s, message: Unknown error}]
    - apiVersion: batch/v1
      kind: Job
      metadata:
        name: shop-4f1c2
        namespace: fleet-default
        ownerReferences: [{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, name: shop, uid: $(GitRepo/shop metadata.uid)}]
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: fleet, image: "rancher/fleet:v0.13.4"}]}}}
      status: {conditions: [{type: Failed, status: "True"}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: shop-4f1c2-x7k2p, namespace: fleet-default, labels: {job-name: shop-4f1c2}}
      spec: {containers: [{name: fleet, image: "rancher/fleet:v0.13.4"}]}
      status:
        phase: Failed
        containerStatuses: [{name: fleet, ready: false, state: {terminated: {exitCode: 1, reason: Error}}}]
  logs:
    - pod: shop-4f1c2-x7k2p
      lines:
        - >-
          {"fleetErrorMessage":"failed to read helm repo from https://charts.example.com/index.yaml, error code: 400,
          response body: {\"error\":\"bad request\"}","level":"fatal","msg":"Fleet cli failed"}
expect:
  findings: [{runbook: chart-fetch-failed, target: fleet-default/shop, evidence: "error code: 400"}]
  runs:
    - {runbook: chart-fetch-failed, outcome: stopped, says: [charts.example.com answers with the HTTP status 400]}
