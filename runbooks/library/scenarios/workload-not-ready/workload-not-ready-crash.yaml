format: 1
title: The application exits at its start, and logs a password
based_on: workload-not-ready
downstream:
  edge-3:
    remove: [Event/storefront.1]
    objects:
      - kind: Pod
        metadata: {name: storefront-*}
        status:
          phase: Running
          containerStatuses:
            - name: web
              restartCount: 2
              state: {waiting: {reason: CrashLoopBackOff}}
              lastState: {terminated: {exitCode: 3, reason: Error, startedAt: now-20s, finishedAt: now-19s}}
    logs:
      - {pod: storefront-*, previous: true, lines: [starting, "cannot connect to postgres://shop:s3cr3t-Pw9@db:5432/shop"]}
expect:
  findings:
    - runbook: workload-not-ready
      target: cluster-fleet-default-edge-3-23975e30fc75/shop-web
      cause: container-exits
      evidence: "Its log ends with: starting / cannot connect to postgres://[redacted]@db:5432/shop"
  runs:
    - {runbook: workload-not-ready, outcome: stopped, says: [-n shop logs storefront-99b67d66d-x7k2p -c web --previous]}
