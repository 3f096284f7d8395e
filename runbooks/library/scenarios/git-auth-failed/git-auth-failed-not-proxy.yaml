format: 1
title: It is the proxy that wants a login
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: GitPolling
            status: "False"
            lastUpdateTime: now-1h
            message: 'Get "https://git.example.com/acme/shop/info/refs?service=git-upload-pack": Proxy Authentication Required'
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
