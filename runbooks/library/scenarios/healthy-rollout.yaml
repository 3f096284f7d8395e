format: 1
title: A new commit is rolling out
page: A dashboard shows shop-web as not ready on one cluster.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      status:
        ready: null
        display: {state: NotReady}
        conditions:
          - {type: Deployed, lastUpdateTime: now-10s}
          - {type: Ready, status: "False", lastUpdateTime: now-10s, message: "deployment.apps shop/web [progressing] Available: 1/2"}
reactions:
  - when: start
    after: 30
    management:
      heal: [BundleDeployment/*-edge-3-*/shop-web]
drill:
  symptom: unready
  decision: wait
  because: One BundleDeployment has been unready for 10 seconds, and reports progress and no error. A stuck one is many minutes old, or has a pod that fails.
  hints:
    - Find the BundleDeployment that is not ready, and read its conditions.
    - How long has it been in that state? Read the column SINCE of its trace.
