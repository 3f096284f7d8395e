format: 1
title: Handshakes that fail on the login, and on the server's algorithms
management:
  objects:
    - kind: GitRepo
      metadata: {name: platform}
      status:
        conditions:
          - type: GitPolling
            status: "False"
            lastUpdateTime: now-2h
            message: "ssh: handshake failed: ssh: unable to authenticate, attempted methods [none publickey], no supported methods remain"
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: Stalled, status: "True", lastUpdateTime: now-2h, message: "no matching host key type found. Their offer: ssh-rsa"}
expect:
  findings:
    - {runbook: git-auth-failed, target: fleet-default/platform}
    - {runbook: git-job-failed, target: fleet-default/shop}
