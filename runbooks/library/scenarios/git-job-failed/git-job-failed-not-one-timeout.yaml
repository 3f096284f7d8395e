format: 1
title: One poll has just timed out, while another repository's error is new at every poll
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: GitPolling, status: "False", lastUpdateTime: now-10s, message: "dial tcp 192.0.2.7:443: i/o timeout"}
    - kind: GitRepo
      metadata: {name: platform}
      status:
        conditions:
          - type: GitPolling
            status: "False"
            lastUpdateTime: now-5s
            message: "ssh: handshake failed: read tcp 10.42.0.9:45906->192.0.2.7:22: read: connection reset by peer"
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/platform}]
  runs:
    - {runbook: git-job-failed, outcome: stopped, says: [could not reach git.example.com]}
