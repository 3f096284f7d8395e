format: 1
id: webhook-not-triggering
title: Pushes no longer reach Fleet through the webhook
summary: |
  This GitRepo relies on a webhook for new commits, but deliveries are lost or rejected. Pushes then wait for the next poll, or forever. The Git provider can still show 200, because Fleet also answers 200 when no GitRepo matches.
versions: From 0.10.4 to 0.15.2, the last delivered commit overrides what polling finds. From 0.15.3, polling takes over.
cure: Fix the webhook, and upgrade to 0.15.3 or later so that polling works when the webhook fails.
sources:
  - https://github.com/rancher/fleet/blob/v0.16.1/pkg/webhook/webhook.go
  - https://github.com/rancher/fleet/blob/v0.14.0/internal/cmd/controller/gitops/reconciler/gitjob_controller.go
  - https://github.com/rancher/fleet/issues/2969
symptoms: [Webhook processing failed]
look_alikes:
  - {sign: Polling is on and overdue., runbook: gitrepo-not-syncing}
  - {sign: "The commit arrived, but its job failed.", runbook: git-job-failed}
  - {sign: spec.revision is set. Webhooks skip such a GitRepo.}
  - {sign: Polling is off on purpose and syncs are forced by hand.}
target: gitrepos.fleet.cattle.io
stage: fetched

message: own_refusals[-1].text
cases:
  - id: commit-of-other-repository
    when: [{expr: overridden}, {some: shorter_urls}]
    fleet: [">=0.10.4,<0.12.15", ">=0.13.0,<0.13.11", ">=0.14.0,<0.14.4"]
    cause: >-
      A push to the repository of {{ shorter_urls | listing }} was also applied to this GitRepo, because its URL starts
      with the same text. That commit now overrides what polling finds.
    bug: https://github.com/rancher/fleet/issues/4648
    fixed_in: [0.12.15, 0.13.11, 0.14.4, 0.15.0]
    do: >-
      Push a commit to this repository, or clear status.webhookCommit. The next push to the other repository does it
      again, so upgrade Fleet, or use polling in place of that repository's webhook.
  - id: old-delivery-wins
    when: [{expr: overridden}]
    fleet: &hook-wins ">=0.10.4,<0.15.3"
    cause: No delivery arrives, and the commit of the last one overrides what polling finds.
    bug: https://github.com/rancher/fleet/pull/5218
    fixed_in: [0.15.3, 0.16.0]
    do: Fix the webhook, or clear status.webhookCommit.
  - id: wrong-secret
    matches: (HMAC|UUID) verification failed|X-Gitlab-Token validation failed|missing X-[\w-]*Signature
    example: '{"msg":"Webhook processing failed","error":"HMAC verification failed"}'
    example_from: source
    cause: The webhook does not send the secret that Fleet has.
    do: Give the webhook and {{ secret_name }} the same secret.
  - id: key-missing
    matches: 'secret key \\?"(?P<key>[\w-]+)\\?" not found in secret'
    example: 'Webhook processing failed: secret key "github" not found in secret "gitjob-webhook"'
    example_from: source
    cause: The Secret {{ secret_name }} has no key for this Git provider.
    do: Add the key {{ match.key }}, with the webhook's secret as its value.

probes:
  shorter_urls:
    list: gitrepos.fleet.cattle.io
    fields: {status.webhookCommit: "{{ target.status.webhookCommit }}"}
    placeholder: OTHER_GITREPO
    where:
      - {field: spec.repo, is: set}
      - expr: (item.spec.repo | replace(".git", "")) != bare_url
      - expr: (item.spec.repo | replace(".git", "")) in bare_url
  bare_url: {value: 'target.spec.repo | replace(".git", "")'}
  history: {events: target, where: [{field: reason, in: [GotNewCommit, Created]}]}
  # Polling announced a commit, no job followed, and the webhook's commit is still in force.
  overridden:
    holds:
      - {field: status.webhookCommit, is: set, equals: "{{ target.status.commit }}"}
      - {field: spec.disablePolling, is: unset}
      - {field: status.pollingCommit, differs_from: target.status.commit}
      - {field: reason, of: "history[-1]", equals: GotNewCommit}
      - {field: message, of: "history[-1]", differs_from: target.status.commit}
  refusals:
    logs: app=gitjob
    namespace: "{{ fleet.namespace }}"
    matches: 'Webhook processing failed.*((verification|validation) failed|not found in secret|does not exist|missing X-[\w-]*Signature)'
    since: 1h
  # The log does not name the GitRepo, but a Secret that it names rules out the others.
  own_refusals:
    value: refusals
    where:
      - any:
          - {not: {field: text, matches: 'secret "'}}
          - expr: item.text is matching('secret "' ~ (secret_name | regex_escape) ~ '"')
  refusal: {value: 'own_refusals[-1].text | capture(''"error": ?"(.+?)"(?:,|})'') | default(own_refusals[-1].text)'}
  # Before 0.15.3 a delivery leaves no time behind, but its job does.
  delivered_since:
    holds:
      - {field: status.webhookCommit, is: set, equals: "{{ target.status.commit }}"}
      - expr: history is seen
      - {some: history, where: [{field: reason, equals: Created}, {field: time, after: "own_refusals[-1].time"}]}
  secret_name: {value: 'target.spec.webhookSecret | default("gitjob-webhook")', placeholder: WEBHOOK_SECRET}
  secret_namespace:
    value: target.metadata.namespace if target.spec.webhookSecret else fleet.namespace
    placeholder: SECRET_NAMESPACE
  polled_commit: {value: "history[-1].message[:8]", placeholder: NEW_COMMIT}
  secret:
    get: secrets
    namespace: "{{ secret_namespace }}"
    name: "{{ secret_name }}"
    keys: true
  routes:
    list: ingresses.networking.k8s.io
    namespace: "{{ fleet.namespace }}"
    where:
      - any:
          - {field: "spec.rules[].http.paths[].backend.service.name", equals: gitjob}
          - {field: spec.defaultBackend.service.name, equals: gitjob}
  hook_wins:
    holds:
      - {field: status.webhookCommit, is: set}
      - {field: version, of: fleet, version: *hook-wins}
  polls_often:
    holds:
      - {field: spec.disablePolling, is: unset}
      - expr: target.spec.pollingInterval | default("15s") | seconds <= 60

detect:
  - where:
      - {field: status.webhookCommit, is: set}
      - {field: spec.revision, is: unset}
      - expr: overridden
    confidence: likely
    evidence: >-
      Polling found commit {{ polled_commit }} for {{ target | path }}, which stays on
      {{ target.status.commit[:8] }}, the last one that a webhook announced.
  - where:
      - any:
          - {field: status.webhookCommit, is: set}
          - {field: spec.webhookSecret, is: set}
          - {field: spec.disablePolling, is: set}
      - {field: spec.revision, is: unset}
      - some: own_refusals
      - not: {field: status.lastWebhookTime, after: "own_refusals[-1].time"}
      - not: {expr: delivered_since}
    confidence: likely
    evidence: >-
      {{ target | path }} seems to rely on a webhook, and gitjob rejected a delivery
      {{ own_refusals[-1].time | age }} ago: {{ refusal | excerpt }}

steps:
  - id: check-route
    title: Can a delivery reach Fleet?
    probe:
      that: [{some: routes}]
      present: {say: "The Ingress {{ routes | listing }} leads to the Service gitjob, for {{ (routes | field('spec.rules[].host') or ['any host']) | listing }}."}
      absent: {say: "No Ingress in {{ fleet.namespace }} leads to the Service gitjob. Unless a gateway or load balancer does, no delivery arrives."}
      unknown: {say: Could not check the Ingresses.}
    teach: |
      Fleet's chart creates the Service gitjob. You must expose it yourself.
    quiz:
      question: The provider shows 200 for a push, but nothing is deployed. What can be the cause?
      answer: The payload's URL or branch matches no GitRepo
      why: Fleet answers 200 whenever it has read the payload without an error.
      wrong:
        - answer: The webhook's secret differs from that of Fleet
          why: Fleet answers that with an error.
        - answer: The Ingress has no route to the Service gitjob
          why: Then the provider would show an error from the Ingress, and not 200.

  - id: check-secret
    title: Which secret does Fleet check?
    probe:
      that: [{some: secret}]
      present:
        say: >-
          {{ secret | path }}, which has {{ secret | field("keys[]") | listing }}. It needs the key of your provider:
          github, gitlab, bitbucket, bitbucket-server, gogs, or azure-username and azure-password.
      absent:
        say: >-
          {{ secret_name }} does not exist, so Fleet
          {% if target.spec.webhookSecret %}refuses every delivery{% else %}accepts deliveries without checking them{% endif %}.
      unknown: {say: "Could not check the Secret {{ secret_name }}."}

  - id: choose-way
    title: Fix the webhook, or poll for now?
    choose:
      - {label: Fix the webhook, goto: mend-hook}
      - {label: Poll until the webhook is fixed, goto: enable-polling}

  - id: mend-hook
    title: Fix the webhook
    manual:
      do: |
        Open the webhook's recent deliveries on {{ target.spec.repo | host }}.
        No answer or 404: correct its URL, or the route to the Service gitjob.
        401 or 500: give the webhook and {{ secret_name }} the same secret.
        200: it must send JSON push events for {{ target.spec.repo }}{% if target.spec.branch %}, branch {{ target.spec.branch }}{% endif %}, under that same host name.
        Then push a commit, or deliver the latest push again. Do not deliver an older one: Fleet may deploy it.
    remember: {delivered: target.status.webhookCommit}
    verify:
      stages:
        - see: A delivery has arrived
          that: [{field: status.webhookCommit, is: set, differs_from: before.delivered}]
        - see: The Bundles are built from its commit
          that:
            - {field: status.commit, equals: "{{ target.status.webhookCommit }}"}
            - expr: shared.fetch_recovered
    then: end

  - id: enable-polling
    title: Poll every minute
    if: polling is off, or less often than once a minute
    when: [{not: {expr: polls_often}}]
    warnings:
      - say: The commits that were pushed in the meantime will be deployed.
      - when: [{field: spec.disablePolling, is: set}]
        say: Someone turned polling off. If that was to hold commits back, do not continue.
    remember: {polled: target.status.lastPollingTriggered}
    fix:
      patch: {spec: {disablePolling: null, pollingInterval: 1m0s}}
      risk: medium
      follow_up: Fix the webhook of {{ target | path }}, then restore its polling settings.
    verify:
      within: 3m
      resolves: false
      stages:
        - see: Fleet has polled
          that: [{field: status.lastPollingTriggered, is: set, differs_from: before.polled}]
    teach: |
      At its first delivery, Fleet may set an unset pollingInterval to one hour. That is why a broken webhook shows as a long delay.

  - id: forget-delivery
    title: Clear status.webhookCommit
    if: status.webhookCommit is set, and Fleet is between 0.10.4 and 0.15.2
    when: [{expr: hook_wins}]
    explain: |
      Fleet {{ fleet.version }} prefers status.webhookCommit to the polled commit, even if it is older. If you clear that field, Fleet uses the polled commit until the next delivery.
    guards:
      - checks: a recent poll has succeeded
        that:
          - {condition: GitPolling, status: true}
          - {field: status.lastPollingTriggered, newer_than: 2m}
        otherwise: Polling has no recent result, so Fleet could fall back to an older commit.
    warnings:
      - say: The commits that were pushed in the meantime will be deployed.
    remember: {polled: target.status.lastPollingTriggered}
    fix:
      replace_status: {each: status, set: {webhookCommit: ""}}
      risk: medium
      no_undo: The old value would roll the clusters back to the old commit.
      follow_up: Fix the webhook of {{ target | path }}.
    verify:
      resolves: false
      stages:
        - see: Fleet has polled, and built the commit that it found
          that:
            - {field: status.lastPollingTriggered, is: set, differs_from: before.polled}
            - expr: shared.fetch_recovered
    quiz:
      question: On Fleet 0.13 a webhook that used to work has broken. Polling is on, and the GitRepo stays on the old commit. Why?
      answer: status.webhookCommit overrides the polled commit
      why: Fleet keeps using it until the next delivery replaces it.
      wrong:
        - answer: A polled commit is only built after a forced sync
          why: The job builds the webhook's old commit again.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: gitjob keeps the webhook's commit in its memory
          why: The value is stored in the GitRepo, so a restart of gitjob does not clear it.
