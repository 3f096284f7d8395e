format: 1
title: An SSH key with an https URL, and a key with a passphrase
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {clientSecretName: platform-git}
      status:
        conditions: [{type: GitPolling, status: "False", lastUpdateTime: now-1h, message: invalid auth method}]
    - kind: GitRepo
      metadata: {name: platform}
      status:
        conditions:
          - {type: GitPolling, status: "False", lastUpdateTime: now-1h, message: "ssh: this private key is passphrase protected"}
expect:
  findings:
    - {runbook: git-auth-failed, target: fleet-default/platform}
    - {runbook: git-auth-failed, target: fleet-default/shop}
  runs:
    - runbook: git-auth-failed
      outcome: stopped
      says:
        - platform-git is kubernetes.io/ssh-auth
        - '{"clientSecretName": "shop-basic-auth"}'
        - --from-file=ssh-privatekey
