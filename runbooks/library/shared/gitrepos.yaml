# For any target that belongs to a GitRepo.
format: 1

probes:
  repo_bundles:
    list: bundles.fleet.cattle.io
    namespace: "{{ gitrepo.metadata.namespace }}"
    labels: fleet.cattle.io/repo-name={{ gitrepo.metadata.name }}
  # A GitRepo's own conditions can be healthy although no job has ever run.
  repo_synced:
    holds:
      - {field: status.commit, of: gitrepo, is: set}
      - some: shared.repo_bundles
      - none: shared.repo_bundles
        where:
          - {field: metadata.deletionTimestamp, is: unset}
          - {field: 'metadata.labels["fleet.cattle.io/commit"]', differs_from: gitrepo.status.commit}

fixes:
  - id: force-sync
    title: Force a sync
    explain: |
      Raising spec.forceSyncGeneration starts a new git job, even for a commit that Fleet has already seen.
    guards:
      - checks: the GitRepo is not being deleted
        that: [{expr: gitrepo}, {field: metadata.deletionTimestamp, of: gitrepo, is: unset}]
        otherwise: There is no GitRepo to sync, or it is being deleted.
    warnings:
      - when: [{field: spec.paused, of: gitrepo, is: set}]
        say: "{{ gitrepo | path }} is paused. Its Bundles will be updated, and not deployed."
    fix:
      object: gitrepo
      patch:
        spec:
          forceSyncGeneration: >-
            {{ [gitrepo.spec.forceSyncGeneration | default(0),
                gitrepo.status.updateGeneration | default(0), 0] | max + 1 }}
      risk: medium
      disrupts: >-
        Every bundle of {{ gitrepo | path }} is deployed again on all of its clusters. That
        overwrites changes made there by hand, and runs Helm hooks.
      no_undo: A deployment cannot be taken back, and a lower number only syncs again.
    verify:
      within: 5m
      stages:
        - see: Fleet has taken up the request
          optional: true
          that:
            - field: status.updateGeneration
              of: gitrepo
              equals: "{{ gitrepo.spec.forceSyncGeneration }}"
        - see: The git job has rebuilt every Bundle from the current commit
          that:
            - expr: shared.repo_synced
            - none: shared.repo_bundles
              where:
                - {field: metadata.deletionTimestamp, is: unset}
                - {field: spec.forceSyncGeneration, differs_from: gitrepo.spec.forceSyncGeneration}
    teach: |
      The number travels from the GitRepo into its Bundles and BundleDeployments, and each agent deploys again when it sees a new one. Agents ignore zero and below.
    quiz:
      question: How do you make Fleet run the git job again for the same commit?
      answer: Raise spec.forceSyncGeneration
      why: A new positive number starts a job, and tells the agents to deploy again.
      wrong:
        - answer: Set spec.forceSyncGeneration to -1
          why: Agents ignore any value below 1.
          fix: {risk: medium, object: gitrepo, patch: {spec: {forceSyncGeneration: -1}}}
        - answer: Delete the GitRepo and create it again
          why: Deleting a GitRepo deletes its Bundles, which uninstalls their workloads everywhere.
