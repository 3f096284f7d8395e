format: 1
id: gitrepo-not-syncing
title: A GitRepo looks healthy, but new commits do not arrive
summary: |
  Fleet reports no error, but it has stopped syncing this GitRepo. Either it no longer polls, or it recorded a commit and never ran the job for it. It will not try that commit again by itself.
versions: A bug stops polling in 0.10.1 to 0.10.8 and 0.11.0 to 0.11.3. Lost jobs are retried from 0.14.7 and 0.15.1. Polls are not recorded before 0.10.1.
cure: Upgrade Fleet, and alert on the age of status.lastPollingTriggered.
sources:
  - https://github.com/rancher/fleet/issues/3194
  - https://github.com/rancher/fleet/issues/4948
symptoms:
  - 'lastPollingTriggered'
  - 'gitrepo.*(not (syncing|polling|updating)|stopped polling|commits? behind)'
look_alikes:
  - {sign: spec.revision pins a commit or a tag. The branch is then ignored.}
  - {sign: Polling is off or hourly because a webhook should announce commits., runbook: webhook-not-triggering}
  - {sign: The GitRepo has a label shard-ref., runbook: shard-unserved}
  - {sign: "The Bundles have the commit, but the clusters do not.", runbook: rollout-stalled}
target: gitrepos.fleet.cattle.io
stage: [fetched, built]

cases:
  - id: never-reconciled
    when: [{expr: never_seen}]
    cause: The git controller (gitjob) has not picked up this GitRepo.
    do: &wake Check that gitjob runs. Then trigger a reconcile, or restart it.
  - id: polling-timer-lost
    when: [{expr: polling_stalled}]
    fleet: [">=0.10.1,<0.10.9", ">=0.11.0,<0.11.4"]
    cause: This Fleet plans the next poll only in a reconcile that has polled. If one poll is missed, no other follows.
    bug: https://github.com/rancher/fleet/pull/3307
    fixed_in: [0.10.9, 0.11.4, 0.12.0]
    do: *wake
  - id: polling-stopped
    when: [{expr: polling_stalled}]
    cause: The git controller (gitjob) no longer polls this GitRepo.
    do: *wake
  - id: job-recreated
    when: [{field: status.gitJobStatus, equals: InProgress}, {expr: job_loops}]
    cause: gitjob deletes this GitRepo's job before it can finish, and starts a new one.
    do: >-
      Check whether metadata.generation of the GitRepo keeps rising. If it does, stop whatever rewrites the GitRepo.
      If not, restart gitjob, and upgrade Fleet if the loop comes back.
  - id: ca-secret-not-created
    when: [{field: spec.caBundle, is: set}, {expr: commit_unbuilt}, {none: ca_copy}]
    fleet: ">=0.10.0,<0.10.2"
    cause: The job's pod cannot start. It mounts spec.caBundle from a Secret that this Fleet never creates.
    bug: https://github.com/rancher/fleet/pull/2825
    fixed_in: [0.10.2, 0.11.0]
    do: Save the CA as ca.pem, and create the Secret with the command. The job then starts, and deploys the newest commit.
    commands: ["{{ kubectl }} create secret generic {{ target.metadata.name }}-cabundle --from-file=additional-ca.crt=ca.pem"]
  - id: job-creation-not-retried
    when: [{expr: commit_unbuilt}, {none: shared.running_git_jobs}]
    fleet: [">=0.10.4,<0.14.7", "==0.15.0"]
    cause: >-
      Fleet recorded the commit, and no job is building it. If this version fails once to create the job, for example
      while a Secret is missing, it does not try again.
    bug: https://github.com/rancher/fleet/issues/4948
    fixed_in: [0.14.7, 0.15.1, 0.16.0]
    do: Force a sync.
  - id: job-lost
    when: [{expr: commit_unbuilt}]
    cause: Fleet recorded the commit, but its job never ran to the end.
    do: Force a sync.

probes:
  ca_copy: {get: secrets, namespace: "{{ target.metadata.namespace }}", name: "{{ target.metadata.name }}-cabundle"}
  overdue_after: {value: '(target.spec.pollingInterval | default("15s") | seconds) * 3 + 300'}
  polling_stalled:
    holds:
      - {field: spec.disablePolling, is: unset}
      - {field: status.lastPollingTriggered, older_than: "{{ overdue_after }}"}
  never_seen:
    holds: [{field: status.observedGeneration, is: unset}, {field: status.conditions, is: unset}]
  commit_unbuilt:
    holds:
      - {field: status.commit, is: set}
      - none: shared.repo_bundles
        where: [{not: {field: 'metadata.labels["fleet.cattle.io/commit"]', differs_from: target.status.commit}}]
  recent_jobs: {value: shared.running_git_jobs, where: [{age: "< 30m"}]}
  deleted_jobs:
    logs: app=gitjob
    namespace: "{{ fleet.namespace }}"
    matches: job deletion triggered because of (generation change|ForceUpdateGeneration)
    about: target
  job_loops:
    holds: [{expr: "deleted_jobs[9]"}, {field: time, of: "deleted_jobs[-1]", newer_than: 5m}]
  shard: {value: 'target.metadata.labels["fleet.cattle.io/shard-ref"]'}
  gitjob:
    get: deployments.apps
    namespace: "{{ fleet.namespace }}"
    name: "{{ gitjob_name }}"
  gitjob_name: {value: '"gitjob-shard-" ~ shard if shard else "gitjob"', placeholder: "gitjob[-shard-SHARD]"}
  polled_lately:
    list: gitrepos.fleet.cattle.io
    where:
      - {field: status.lastPollingTriggered, newer_than: 5m}
      - not: {field: 'metadata.labels["fleet.cattle.io/shard-ref"]', differs_from: shard}

detect:
  - where:
      - {field: status.lastPollingTriggered, older_than: 5m}
      - {field: metadata.deletionTimestamp, is: unset}
      - {field: spec.repo, is: set}
      - expr: polling_stalled
    evidence: >-
      {{ target | path }} should be polled every
      {{ target.spec.pollingInterval | default("15s") | seconds | duration }}, but was last polled
      {{ target.status.lastPollingTriggered | age }} ago.
  - where:
      - {field: status.observedGeneration, is: unset}
      - {field: metadata.deletionTimestamp, is: unset}
      - {field: spec.repo, is: set}
      - {age: "> 5m"}
      - expr: never_seen
    evidence: "{{ target | path }} is {{ target.metadata.creationTimestamp | age }} old, and Fleet has never reconciled it."
  - where:
      - {field: status.gitJobStatus, not_equals: Failed}
      - {field: metadata.deletionTimestamp, is: unset}
      - expr: commit_unbuilt
      - {age: "> 2m"}
      - not: {condition: Reconciling, newer_than: 2m}
      - none: shared.fetch_errors
    confirm: [{none: recent_jobs}]
    evidence: "{{ target | path }} is at commit {{ target.status.commit[:8] }}, but no Bundle was built from it."
    confirmed: >-
      {% if shared.running_git_jobs %}The job {{ shared.running_git_jobs | listing }} has not finished in 30 minutes.{% else %}No job is running for it.{% endif %}
  - where: [{field: status.gitJobStatus, equals: InProgress}, {expr: job_loops}]
    optional: true
    evidence: The job of {{ target | path }} was deleted {{ deleted_jobs | count("time") }} in {{ deleted_jobs[0].time | age }}.

notices:
  - where: [{field: spec.revision, is: set}, {field: spec.revision, matches: '^[0-9a-f]{40,64}$'}, {field: spec.branch, is: unset}]
    evidence: >-
      It is pinned to commit {{ target.spec.revision[:8] }}, and gets no new one. To follow a branch again, undo the run
      that pinned it, or replace spec.revision with spec.branch.
  - where: [{field: spec.revision, is: set}, {field: spec.branch, is: set}]
    evidence: >-
      It has both spec.revision and spec.branch. Fleet then reports the revision and follows no new commit, but each
      job builds the newest commit of the branch {{ target.spec.branch }}. Remove one of the two.

steps:
  - id: check-controller
    title: Is the git controller (gitjob) running?
    probe:
      that: [{field: status.readyReplicas, of: gitjob, is: set}]
      present: {say: "Yes, {{ gitjob | path }} is ready."}
      absent:
        say: No. Its Deployment has no ready pod, and nothing syncs until it has one. Run triage to see why.
        end: unresolved
      unknown: {say: Could not check the gitjob Deployment.}
    teach: |
      Three values should be the same: the branch's head on the server, status.commit, and the commit label of the Bundles. The first pair that differs shows what has stopped.
    quiz:
      question: What proves that a GitRepo has synced its commit?
      answer: The commit label of its Bundles
      why: Only a job that ran writes the label.
      wrong:
        - answer: Current in status.gitJobStatus
          why: It also says that when no job has ever run.
        - answer: True in its Ready condition
          why: That describes the Bundles that exist, even if they are old.

  - id: stop-loop
    title: Let the job finish
    if: the job is deleted again and again
    when: [{field: status.gitJobStatus, equals: InProgress}, {expr: job_loops, if_unknown: false}]
    manual:
      do: |
        Watch metadata.generation with the first command. If it rises, the second shows which manager rewrites the GitRepo: stop that, or make it write the same value each time. If it stays, restart gitjob with the third. Polling and webhooks then pause for about a minute.
      commands:
        - "{{ kubectl }} get gitrepos.fleet.cattle.io {{ target.metadata.name }} --watch -o custom-columns=GENERATION:.metadata.generation"
        - "{{ kubectl }} get gitrepos.fleet.cattle.io {{ target.metadata.name }} --show-managed-fields -o yaml"
        - "{{ kubectl | namespace(fleet.namespace) }} rollout restart deployment {{ gitjob_name }}"
    verify:
      resolves: false
      stages: [{see: A job has finished, that: [{field: status.gitJobStatus, not_equals: InProgress}]}]
    then: keeps-syncing

  - id: nudge-gitrepo
    title: Trigger a reconcile of this GitRepo
    if: this GitRepo is not polled, but others are
    when: [{expr: polling_stalled or never_seen}, {some: polled_lately}]
    explain: |
      Other GitRepos are being polled, so only this one's polling timer has stopped. A changed annotation makes the controller reconcile it.
    remember: {polled: target.status.lastPollingTriggered}
    fix:
      patch: {metadata: {annotations: {fleetmedic/nudged: "{{ now }}"}}}
      risk: low
    warnings:
      - say: The commits that were pushed in the meantime will be deployed.
    verify:
      within: 90s
      resolves: false
      stages:
        - see: Fleet has polled it again
          that: [{field: status.lastPollingTriggered, is: set, differs_from: before.polled}]
    then: check-commit
    otherwise: restart-gitjob

  - id: restart-gitjob
    title: Restart the git controller
    if: the GitRepo is still not polled
    when: [{expr: polling_stalled or never_seen}]
    explain: |
      After a restart, the controller starts a new polling timer for each of its GitRepos.
    remember: {polled: target.status.lastPollingTriggered}
    fix:
      object: gitjob
      restart: true
      risk: medium
      disrupts: >-
        Polling and webhooks pause for about a minute. Then every GitRepo that has missed commits
        deploys its newest commit.
    verify:
      within: 4m
      resolves: false
      stages:
        - see: Fleet reconciles the GitRepo again
          that:
            - any:
                - {field: status.lastPollingTriggered, is: set, differs_from: before.polled}
                - all: [{field: status.lastPollingTriggered, is: unset}, {not: {expr: never_seen}}]
    quiz:
      question: No GitRepo has been polled for two hours, and gitjob is Running. What do you do?
      answer: Restart the Deployment gitjob
      why: The polling timers run in that process, and a restart deploys only what is new.
      wrong:
        - answer: Force a sync of each GitRepo
          why: The stuck controller may not notice. If it does, every bundle is deployed again.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Lower each pollingInterval
          why: The stuck controller may not notice, and Fleet would ask the Git server more often for good.

  - id: check-commit
    title: Is a job missing?
    probe:
      that: [{expr: commit_unbuilt}, {none: recent_jobs}]
      present: {say: "Yes. No Bundle has commit {{ target.status.commit[:8] }}, and no recent job is building it."}
      absent: {say: No. The commit is built or being built., goto: keeps-syncing}
      unknown: {say: Could not check the jobs. A sync would replace one that is still running.}

  - id: force-sync
    use: force-sync
    verify:
      resolves: false
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}

  - id: keeps-syncing
    title: Verify that the GitRepo keeps syncing
    verify:
      hold: 1m
      stages:
        - see: The Bundles are built from the current commit
          that: [{expr: shared.fetch_recovered}]
        - see: Fleet polls on time
          that:
            - any:
                - {field: spec.disablePolling, is: set}
                - {field: status.lastPollingTriggered, is: unset}
                - field: status.lastPollingTriggered
                  newer_than: '{{ (target.spec.pollingInterval | default("15s") | seconds) * 1.2 + 30 }}'
