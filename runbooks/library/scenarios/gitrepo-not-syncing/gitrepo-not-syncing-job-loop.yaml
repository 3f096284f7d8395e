format: 1
title: A GitRepo's job is deleted and created again every few seconds
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status: {gitJobStatus: InProgress}
  logs:
    - pod: gitjob-*
      lines:
        - &line '{"level":"info","msg":"job deletion triggered because of generation change","GitRepo":{"name":"shop","namespace":"fleet-default"}}'
        - *line
        - *line
        - *line
        - *line
        - *line
        - *line
        - *line
        - *line
        - *line
reactions:
  - when: {manual: stop-loop}
    after: 20
    management: {heal: [GitRepo/shop]}
expect:
  findings: [{runbook: gitrepo-not-syncing, target: fleet-default/shop, cause: job-recreated, evidence: 10 times}]
  runs:
    - {runbook: gitrepo-not-syncing, manual: [stop-loop], writes: [], outcome: resolved}
