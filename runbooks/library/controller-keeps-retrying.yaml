format: 1
id: controller-keeps-retrying
title: A Bundle does not reach its clusters, and only the controller's log says why
summary: |
  fleet-controller fails to create or update the Bundle's BundleDeployments. It takes the error for one that passes, so it retries and sets no condition. The GitRepo may look Ready, while the clusters keep the old version or get nothing.
versions: All.
cure: Alert when a Bundle's commit label differs from that of its BundleDeployments for more than a few minutes.
sources: [https://fleet.rancher.io/ref-bundle-stages]
look_alikes:
  - {sign: The error is logged a few times and then stops. A cache was catching up.}
  - {sign: The Bundle's own status reports a Secret or a hash., runbook: options-secret-out-of-sync}
  - {sign: The BundleDeployment has the new version and its agent does not apply it., runbook: agent-not-applying}
target: bundles.fleet.cattle.io
stage: targeted
causes: [agent-not-applying, dependency-blocked, rollout-stalled]
after: [cluster-namespace-missing]

message: shared.retries[-1].message
cases:
  - id: values-secret-missing
    matches: 'retrying to get values secret for bundle'
    example: 'requeue event, retrying to get values secret for bundle: Secret "shop-web" not found'
    example_from: captured
    cause: The Secret with the Bundle's Helm values is gone. It was deleted, or left out of a backup.
    do: &write-again Force a sync of the GitRepo. Its job writes that Secret again.
  - id: values-secret-changed
    matches: 'bundle values secret has changed'
    example: 'requeue event, retrying since bundle values secret has changed, expected hash "9f2c", calculated "41aa"'
    example_from: captured
    cause: Something other than Fleet has changed the Secret with the Bundle's Helm values.
    do: Find out what changes a Secret of the Bundle's name, and stop it. Then force a sync, which overwrites the Secret.
  - id: content-missing
    matches: 'failed to get content resource: .* not found'
    example: 'failed to create bundle deployment: failed to get content resource: Content.fleet.cattle.io "s-0b1bb5471d74" not found'
    example_from: captured
    cause: The Content object with the Bundle's files is missing, so no cluster can be given this version.
    do: >-
      Force a sync. If the error stays, restart fleet-controller, whose cache may be out of date. No bundle is
      updated for about a minute then.
  - id: object-to-copy-missing
    matches: 'failed to copy (?P<kind>secret|config map) (?P<object>\S+) to downstream cluster namespace.*not found'
    example: >-
      requeue event: failed to copy secret fleet-default/shop-db to downstream cluster namespace: failed to load
      source secret, cannot clone into "fleet-default": Secret "shop-db" not found
    example_from: captured
    cause: downstreamResources lists the {{ match.kind }} {{ match.object }}, which the management cluster does not have.
    do: Create it in that namespace of the management cluster, or remove it from downstreamResources.
  - id: login-to-copy-missing
    matches: 'failed to clone secret (?P<object>\S+) to downstream cluster namespace.*not found'
    example: >-
      requeue event: failed to clone secret fleet-default/helm-login to downstream cluster namespace: failed to load
      source secret, cannot clone into "fleet-default": Secret "helm-login" not found
    example_from: source
    cause: The agents need the Secret {{ match.object }} to download this bundle, and it is gone.
    do: Create that Secret again, with the login of the chart repository or OCI registry.
  - id: write-forbidden
    matches: '(secrets|bundledeployments\S*|contents\S*) "[^"]+" is forbidden: (exceeded quota|ValidatingAdmissionPolicy)'
    example: 'requeue event: secrets "shop-web" is forbidden: exceeded quota: team, requested: secrets=1, used: secrets=20, limited: secrets=20'
    example_from: source
    cause: A quota or a policy on the management cluster rejects an object that Fleet needs.
    do: Raise that quota, or exempt Fleet's cluster namespaces from that policy.

probes:
  deployments: {call: deployments_of, with: {owner: target}}

detect:
  where:
    - {field: stage, of: delivery, in: [targeted, applied]}
    - {field: state, of: delivery, in: [progressing, failed]}
    - {field: metadata.deletionTimestamp, is: unset}
    - any:
        - expr: shared.keeps_retrying
        - all: [{field: state, of: delivery, equals: failed}, {some: shared.retries}]
    - expr: cause
    # The BundleDeployment may exist, and its agent waits for an object that is copied after it.
    - any: [{field: stage, of: delivery, equals: targeted}, {field: time, of: "shared.retries[-1]", newer_than: 30s}]
  optional: true
  evidence:
    - "{{ target | path }} does not reach its clusters. {{ delivery.message }}"
    - "{{ shared.retry_evidence }}"

steps:
  - id: pick-way
    title: Choose a fix
    explain: "{{ cause.do }}"
    choose:
      - label: Force a sync
        goto: force-sync
        when: [{expr: gitrepo}, {field: id, of: cause, in: &by-sync [values-secret-missing, values-secret-changed, content-missing]}]
      - {label: I will fix the cause by hand, goto: fix-cause}
    teach: |
      Conditions only show the errors that Fleet does not expect to pass. When a Bundle and its BundleDeployments disagree and every condition is true, read the log of fleet-controller.
    quiz:
      question: A Bundle has the new commit, its BundleDeployments have the old one, and all are Ready. Where do you look?
      answer: In the log of fleet-controller
      why: That controller copies a Bundle to its BundleDeployments.
      wrong:
        - answer: In the log of each agent
          why: No agent has been given the new version yet.
        - answer: In the log of the git job
          why: The job has done its part. The Bundle has the commit.

  - id: force-sync
    use: force-sync
    if: the Bundle comes from a GitRepo
    when: [{expr: gitrepo}]
    verify: &passed-on
      within: 5m
      stages:
        - see: Each cluster's BundleDeployment has this version
          that: [{some: deployments}, {not: {field: stage, of: delivery, equals: targeted}}]
    then: end

  - id: fix-cause
    title: Fix the cause
    manual:
      with_cause: true
      commands:
        - >-
          {{ kubectl | namespace(fleet.namespace) }} logs deployment/fleet-controller -c fleet-controller --tail=500
          | grep -F -- {{ target.metadata.name }}
      also:
        - if: the Bundle has no GitRepo
          when: [{not: {expr: gitrepo}}, {field: id, of: cause, in: *by-sync}]
          do: This Bundle has no GitRepo to sync. Apply it again with whatever made it.
    verify: *passed-on
