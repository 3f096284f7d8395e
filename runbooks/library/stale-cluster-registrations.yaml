format: 1
id: stale-cluster-registrations
title: A cluster has too many old ClusterRegistrations
summary: |
  Each attempt of an agent to register leaves a ClusterRegistration, with a service account and roles. Old releases never remove them, and an agent that keeps failing adds more. Thousands of them fill etcd and slow down Rancher.
versions: Worst up to 0.7. Later releases remove a cluster's old registrations when they grant a new one.
cure: Upgrade Fleet, and keep the chart's migrations.clusterRegistrationCleanup on.
sources:
  - https://github.com/rancher/fleet/issues/1615
  - https://github.com/rancher/fleet/blob/v0.13.0/internal/cmd/cli/cleanup/cleanup.go
symptoms: ['clusterregistrations?\b.*\brequest-\w{5}\b', 'too many clusterregistrations']
look_alikes:
  - {sign: A new one appears every minute and the agent logs a timeout., runbook: agent-cannot-reach-manager}
  - {sign: New ones are never granted., runbook: cluster-namespace-missing}
  - {sign: A cluster has a handful. That does no harm.}
target: clusters.fleet.cattle.io
stage: connected
after: [cluster-offline]

cases:
  - id: still-registering
    when: [{some: recent}]
    cause: The agent keeps registering, and each attempt leaves a ClusterRegistration.
    do: Find out why the agent does not finish, before you clean up.
  - id: left-over
    when: [{some: registrations.outdated}]
    cause: Fleet has not removed the registrations of earlier attempts.
    do: Delete those that are older than the newest granted one, but only if the agent has checked in since that one.

probes:
  registrations: {call: registrations_of, with: {cluster: target}}
  outdated: {value: registrations.outdated, placeholder: clusterregistrations.fleet.cattle.io/OUTDATED_ONE}
  recent:
    value: registrations.outdated + registrations.later
    where: [{age: "< 10m"}]

detect:
  where:
    - {field: total, of: registrations, above: 10}
    - {field: metadata.deletionTimestamp, is: unset}
  evidence:
    - "{{ target | path }} has {{ registrations.total }} ClusterRegistrations, but needs only one."
    - "{% if recent %}It is still adding more: {{ recent | length }} in the last 10 minutes.{% endif %}"

steps:
  - id: check-loop
    title: Is the agent still registering?
    probe:
      that: [{any: [{some: recent}, {field: "[9]", of: registrations.later, is: set}]}]
      present:
        say: >-
          Yes, or its latest attempts were never granted. Cleaning up would not stop that. Triage
          with --downstream-context shows why the agent fails.
        end: unresolved
      absent: {say: No. These are left over from earlier attempts.}
    teach: |
      Check the ages of the registrations. Old ones are only leftovers. A new one every minute means that the agent is failing now.
    quiz:
      question: A cluster gets a new ClusterRegistration every minute. What comes first?
      answer: Find out why the agent does not finish registering
      why: The registrations are a symptom, and come back as fast as you delete them.
      wrong:
        - answer: Run Fleet's cleanup of registrations every hour
          why: The cluster still gets no deployments.
        - answer: Make the cluster's registration token last longer
          why: The token works, or the agent could not create a registration. It fails after that.

  - id: delete-outdated
    title: Delete the outdated registrations
    explain: |
      The agent's credential belongs to the newest granted registration. That one stays, and so does every later one.
    guards:
      - checks: no registration is in progress
        that: [{none: recent}]
        otherwise: The agent has just registered again. Find out why before you clean up.
      - checks: the agent has checked in since its newest registration was granted
        that:
          - expr: registrations.current_since
          - {field: status.agent.lastSeen, after: registrations.current_since}
          - {not: {expr: shared.agent_silent}}
        otherwise: >-
          The agent {{ shared.last_check_in }}, so nothing shows which registration it uses. Fix the agent
          first, so that it checks in.
      - checks: there are few enough registrations to review
        that: [{field: total, of: registrations, below: 201}]
        otherwise: "{{ registrations.total }} registrations are too many for one review. Use Fleet's own cleanup, which deletes them slowly."
        goto: fleet-cleanup
    remember: &last-seen {last_seen: target.status.agent.lastSeen}
    fix:
      object: outdated
      delete: true
      risk: medium
      disrupts: The credentials of these registrations stop working. An agent that still used one would need a redeploy.
      no_undo: A registration's credential cannot be recreated.
      follow_up: Fleet's own `fleet cleanup` also removes the registrations of clusters that no longer exist.
    verify: &clean
      within: 20m
      stages:
        - {see: No outdated registration is left, that: [{none: registrations.outdated}]}
        - {see: No new registrations appear, that: [{none: recent}]}
        - see: The agent has checked in again
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
    then: end
    quiz:
      question: Which of a cluster's registrations can be deleted?
      answer: Those older than the newest granted one
      why: The agent's credential belongs to the newest granted one, and later ones may be in progress.
      wrong:
        - answer: Those that have already been granted
          why: The newest granted one holds the agent's credential. Without it, the agent cannot connect.
        - answer: Those that were made more than a day ago
          why: The one in use is often months old.

  - id: fleet-cleanup
    title: Run Fleet's own cleanup
    manual:
      do: |
        Use the fleet CLI, version 0.11 or later. It has no option for a context, so the command gives it a kubeconfig with only {{ context }}.
        It works on every cluster in every workspace. It deletes the outdated registrations with their service accounts and roles, and those of clusters that no longer exist. An agent that still used one would need a redeploy. It pauses between deletions, so it can take hours.
      commands:
        - kubectl --context {{ context }} config view --minify --flatten | KUBECONFIG=/dev/stdin fleet cleanup clusterregistration
    remember: *last-seen
    verify: *clean
