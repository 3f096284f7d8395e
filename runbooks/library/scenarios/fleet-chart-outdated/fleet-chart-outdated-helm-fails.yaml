format: 1
title: A new CA does not reach Fleet, because its release is stuck
based_on: fleet-chart-outdated-not-under-way
management:
  objects:
    - kind: Pod
      metadata: {name: helm-operation-x7k2p}
      status: {phase: Failed, containerStatuses: [{name: helm, state: {terminated: {exitCode: 123}}}]}
  logs:
    - {pod: helm-operation-x7k2p, lines: ["Error: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress"]}
expect:
  findings: [{runbook: fleet-chart-outdated, target: cacerts, cause: release-pending, evidence: apiServerCA}]
