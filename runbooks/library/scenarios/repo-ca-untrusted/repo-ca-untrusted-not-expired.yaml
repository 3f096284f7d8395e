format: 1
title: One certificate has expired, and git's own wording for an unknown CA
installation: {fleet: 0.5.3}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: Stalled, status: "True", lastUpdateTime: now-1h, message: "x509: certificate has expired or is not yet valid"}
    - kind: GitRepo
      metadata: {name: platform}
      spec: {repo: "https://git.example.com/acme/platform"}
      status:
        conditions:
          - {type: Stalled, status: "True", lastUpdateTime: now-1h, message: "SSL certificate problem: unable to get local issuer certificate"}
expect:
  findings:
    - {runbook: repo-ca-untrusted, target: fleet-default/platform}
    - {runbook: git-job-failed, target: fleet-default/shop}
