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
  repo_secrets: {list: secrets, namespace: "{{ gitrepo.metadata.namespace }}"}
  repo_bundles_without_values:
    value: shared.repo_bundles
    where:
      - {field: spec.valuesHash, is: set}
      - expr: item.metadata.name not in (shared.repo_secrets | field("metadata.name"))
  repo_deployments: {call: deployments_of, with: {owner: gitrepo}}
  repo_edited_by_hand:
    value: shared.repo_deployments
    where: [{field: "status.modifiedStatus[].patch", is: set}, {field: metadata.uid, differs_from: target.metadata.uid}]
  # From 0.15, Helm 4 applies on the server, and never takes a field from another manager.
  helm_keeps_edits:
    holds: [{field: version, of: fleet, version: ">=0.15.0"}]
  repo_open_charts:
    value: shared.repo_bundles
    where:
      - any: [{field: spec.helm.repo, is: set}, {field: spec.helm.chart, matches: '^oci://'}]
      - not: {field: spec.helm.version, matches: '^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$'}
  sync_generations: {value: "[gitrepo.spec.forceSyncGeneration, gitrepo.status.updateGeneration]"}
  next_sync:
    value: (shared.sync_generations | select | list + [0]) | max + 1
    placeholder: HIGHER_NUMBER

fixes:
  - id: force-sync
    title: Force a sync
    explain: |
      Raising spec.forceSyncGeneration starts a new git job, even if there is no new commit.
    guards:
      - checks: the GitRepo is not being deleted
        that: [{expr: gitrepo}, {field: metadata.deletionTimestamp, of: gitrepo, is: unset}]
        otherwise: There is no GitRepo to sync, or it is being deleted.
    warnings:
      - when: [{field: spec.paused, of: gitrepo, is: set}]
        say: "{{ gitrepo | path }} is paused. Its Bundles will be updated, but not deployed."
      - when: [{field: spec.disablePolling, of: gitrepo, is: set}, {field: spec.revision, of: gitrepo, is: unset}]
        say: >-
          Polling is off for {{ gitrepo | path }}, and a forced sync first fetches the newest commit of
          the branch. Commits that were held back are then deployed to all of its clusters.
      - when: [{some: shared.repo_edited_by_hand}, {expr: shared.helm_keeps_edits}]
        say: >-
          {{ shared.repo_edited_by_hand | count("other BundleDeployment") }} of this GitRepo had a field changed
          by hand: {{ shared.repo_edited_by_hand | listing }}. Helm 4 refuses to deploy there, so the sync
          cannot finish there. Run bundle-modified-drift there first.
      - when: [{some: shared.repo_open_charts}]
        say: >-
          The chart of {{ shared.repo_open_charts | listing }} has no exact version. The job looks the
          version up again, so it can deploy a newer chart.
    fix:
      object: gitrepo
      patch:
        spec:
          forceSyncGeneration: "{{ shared.next_sync }}"
      risk: medium
      disrupts: >-
        Every bundle of {{ gitrepo | path }} is deployed again on all of its clusters. That runs Helm
        hooks, and can overwrite changes made there by hand.
      no_undo: A deployment cannot be undone. Lowering spec.forceSyncGeneration causes another sync.
    verify:
      within: 5m
      stop_if:
        - when:
            - {field: status.updateGeneration, of: gitrepo, equals: "{{ gitrepo.spec.forceSyncGeneration }}"}
            - {field: status.gitJobStatus, of: gitrepo, equals: Failed}
            - {condition: Stalled, of: gitrepo, status: true, after: fixed_at}
          say: >-
            The new job has failed, and Fleet does not run it again:
            {{ (gitrepo | condition("Stalled")).message | excerpt }}
      stages:
        - see: Fleet has accepted every sync request
          optional: true
          that:
            - field: status.updateGeneration
              of: gitrepo
              equals: "{{ gitrepo.spec.forceSyncGeneration | default(0) }}"
        - see: The git job has rebuilt every Bundle from the current commit
          that:
            - expr: shared.repo_synced
            - none: shared.repo_bundles
              where:
                - {field: metadata.deletionTimestamp, is: unset}
                - {field: spec.forceSyncGeneration, differs_from: gitrepo.spec.forceSyncGeneration}
            # A backup leaves out the Secret with a Bundle's Helm values, and only a job writes it again.
            - {none: shared.repo_bundles_without_values, if_unknown: true}
    teach: |
      Fleet copies the number from the GitRepo to its Bundles and BundleDeployments. Each agent deploys again when the number changes. Agents ignore zero and negative numbers.
    quiz:
      question: How do you make Fleet run the git job again when there is no new commit?
      answer: Raise spec.forceSyncGeneration by at least one
      why: A new positive number starts a job, and tells the agents to deploy again.
      wrong:
        - answer: Set spec.forceSyncGeneration to -1
          why: Agents ignore any value below 1.
          fix: {risk: medium, object: gitrepo, patch: {spec: {forceSyncGeneration: -1}}}
        - answer: Set spec.pollingInterval to one second
          why: A poll that finds the same commit starts no job.
