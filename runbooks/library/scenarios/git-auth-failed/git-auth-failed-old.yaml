format: 1
title: Fleet 0.3 quotes git, and its failed job needs a forced sync
installation: {fleet: 0.3.9}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-1h
            message: >-
              git ls-remote https://git.example.com/acme/shop refs/heads/main error: exit status 128, detail:
              fatal: could not read Username for 'https://git.example.com': terminal prompts disabled
    - kind: GitRepo
      metadata: {name: platform}
      status:
        gitJobStatus: Failed
        conditions:
          - {type: Stalled, status: "True", lastUpdateTime: now-1h, message: "git@git.example.com: Permission denied (publickey)."}
reactions:
  - {use: force-sync, for: platform, if: [{manual: replace-credential}]}
expect:
  findings:
    - {runbook: git-auth-failed, target: fleet-default/platform}
    - {runbook: git-auth-failed, target: fleet-default/shop}
  runs:
    - runbook: git-auth-failed
      targets: [fleet-default/platform]
      manual: [replace-credential]
      approve: [force-sync]
      outcome: resolved
