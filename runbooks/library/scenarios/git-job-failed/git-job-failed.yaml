format: 1
title: A commit broke fleet.yaml
page: This evening's release of shop is on no cluster, but the dashboard says Ready.
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        commit: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-40m
            message: >-
              failed to process bundle: reading fleet.yaml: error converting YAML to JSON:
              yaml: line 7: mapping values are not allowed in this context
reactions:
  - when: {manual: mend-cause}
    after: 25
    management: {heal: [GitRepo/shop]}
expect:
  findings:
    - {runbook: git-job-failed, target: fleet-default/shop, confidence: confirmed, evidence: line 7}
  runs:
    - {runbook: git-job-failed, manual: [mend-cause], outcome: resolved, writes: []}
drill:
  symptom: late
  decision: escalate
  because: Only a commit that corrects fleet.yaml helps. The old version keeps running until then.
  hints:
    - Ready is not the GitRepo's only condition.
    - Compare status.commit with the commit label of its Bundles.
