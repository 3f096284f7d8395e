format: 1
id: stale-cluster-registrations
title: Old cluster registrations are piling up
summary: |
  Each attempt of an agent to register leaves a ClusterRegistration, with a service account and roles. Old releases never remove them, and an agent that keeps failing adds more. In their thousands they fill etcd and slow down Rancher.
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
after: [cluster-offline]

probes:
  registrations: {call: registrations_of, with: {cluster: target}}
  recent:
    value: registrations.outdated + registrations.later
    where: [{age: "< 10m"}]

detect:
  where:
    - {field: total, of: registrations, above: 10}
    - {field: metadata.deletionTimestamp, is: unset}
  evidence:
    - "{{ target | path }} has {{ registrations.total }} ClusterRegistrations, and needs one."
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
      The ages tell the story. Old ones are litter, and one a minute is an agent that is failing now.
    quiz:
      question: A cluster gets a new ClusterRegistration every minute. What comes first?
      answer: Find out why its agent does not finish registering
      why: The registrations are a symptom, and come back as fast as you delete them.
      wrong:
        - {answer: Run the cleanup every hour, why: The cluster still gets no deployments.}
        - {answer: Delete the import token, why: The agent can then never register.}

  - id: delete-outdated
    title: Delete the outdated registrations
    explain: |
      The agent's credential belongs to the newest granted registration. That one stays, and so does every later one.
    guards:
      - checks: no registration is in progress
        that: [{none: recent}]
        otherwise: The agent has just registered again. Find out why before you clean up.
      - checks: the agent has checked in since its newest grant
        that:
          - expr: registrations.current_since
          - {field: status.agent.lastSeen, after: registrations.current_since}
          - {not: {expr: shared.agent_silent}}
        otherwise: >-
          The agent {{ shared.last_check_in }}, so nothing shows which registration it uses. Get it
          to check in first.
      - checks: they are few enough to review
        that: [{field: total, of: registrations, below: 201}]
        otherwise: "{{ registrations.total }} are too many for one review. Fleet's own cleanup paces itself."
        goto: fleet-cleanup
    remember: &last-seen {last_seen: target.status.agent.lastSeen}
    fix:
      object: registrations.outdated
      delete: true
      risk: medium
      disrupts: The credentials of these registrations stop working. An agent that still used one would need a redeploy.
      no_undo: A registration's credential cannot be made again.
      follow_up: Fleet's own `fleet cleanup` also removes the registrations of clusters that no longer exist.
    verify: &clean
      within: 20m
      stages:
        - {see: No outdated registration is left, that: [{none: registrations.outdated}]}
        - {see: No new ones appear, that: [{none: recent}]}
        - see: The agent has checked in again
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
    then: end
    quiz:
      question: Which of a cluster's registrations can go?
      answer: Those older than its newest granted one
      why: The newest granted one backs the agent's credential, and later ones may be in progress.
      wrong:
        - {answer: All of them, why: The agent loses its credential and cannot register again by itself.}
        - {answer: All that are older than a day, why: The one in use is often months old.}

  - id: fleet-cleanup
    title: Run Fleet's own cleanup
    manual:
      do: |
        Use the fleet program of release 0.11 or later. It has no option for a context, so the command hands it a kubeconfig with only {{ context }}.
        It works on every cluster in every workspace. It deletes the outdated registrations with their service accounts and roles, and those of clusters that no longer exist. An agent that still used one would need a redeploy. It pauses between deletions, so it can take hours.
      commands:
        - kubectl --context {{ context }} config view --minify --flatten | KUBECONFIG=/dev/stdin fleet cleanup clusterregistration
    remember: *last-seen
    verify: *clean
