format: 1
title: The server's key has changed, and the new entry does not help
installation: {fleet: 0.11.4}
management:
  objects:
    - kind: GitRepo
      metadata: {name: platform}
      status:
        conditions:
          - {type: GitPolling, status: "False", lastUpdateTime: now-2h, message: "ssh: handshake failed: knownhosts: key mismatch"}
expect:
  findings: [{runbook: git-host-key-rejected, target: fleet-default/platform}]
  runs:
    - runbook: git-host-key-rejected
      manual: [trust-key]
      approve: [force-sync]
      outcome: refused
      says: [security incident, Fleet uses only the key known_hosts, git.example.com KEY_TYPE]
      writes: []
