format: 1
title: A new job has cleared the error, and has not ended
based_on: git-job-failed
reactions:
  - when: {manual: mend-cause}
    management:
      heal: [GitRepo/shop]
      objects:
        - apiVersion: batch/v1
          kind: Job
          metadata:
            name: shop-77aa1
            namespace: fleet-default
            ownerReferences: [{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, name: shop, uid: gitrepo-1}]
          spec: {template: {spec: {restartPolicy: Never, containers: [{name: fleet, image: "rancher/fleet:v0.13.4"}]}}}
          status: {active: 1}
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
  runs:
    - {runbook: git-job-failed, manual: [mend-cause], approve: [force-sync], outcome: applied-not-resolved}
