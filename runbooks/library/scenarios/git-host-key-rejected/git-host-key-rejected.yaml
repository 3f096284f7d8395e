format: 1
title: After an upgrade to 0.13, a self-hosted server on its own port is unknown
page: platform has not synced since Rancher was upgraded. Other repositories are fine.
management:
  objects:
    - kind: Secret
      metadata: {name: platform-git}
      data: {known_hosts: null}
    - kind: GitRepo
      metadata: {name: platform}
      spec: {repo: "ssh://git@git.example.com:2222/acme/platform.git"}
      status:
        conditions:
          - {type: GitPolling, status: "False", lastUpdateTime: now-2h, message: "ssh: handshake failed: knownhosts: key is unknown"}
reactions:
  - when: {manual: trust-key}
    after: 15
    management: {heal: [GitRepo/platform]}
expect:
  findings:
    - {runbook: git-host-key-rejected, target: fleet-default/platform, confidence: confirmed}
  runs:
    - runbook: git-host-key-rejected
      manual: [trust-key]
      outcome: resolved
      says: ["[git.example.com]:2222 KEY_TYPE PUBLIC_KEY", has no known_hosts]
      writes: []
drill:
  symptom: late
  decision: escalate
  because: The Git server's owners must tell you its real host key. A key that you fetch yourself proves nothing.
  hints:
    - How does this repository's URL differ from the others?
    - An SSH handshake checks two keys. Read the end of the message to see which failed.
