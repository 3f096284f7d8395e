format: 1
title: The job was killed for its memory, and left no message
based_on: chart-fetch-failed-unknown-error
management:
  objects:
    - kind: Pod
      metadata: {name: shop-4f1c2-x7k2p}
      status:
        containerStatuses: [{name: fleet, ready: false, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]
  logs: [{pod: shop-4f1c2-x7k2p, replace: true, lines: ['level=info msg="starting"']}]
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
  runs:
    - {runbook: git-job-failed, outcome: stopped, says: [ran out of memory]}
