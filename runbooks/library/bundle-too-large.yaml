format: 1
id: bundle-too-large
title: A Bundle is too large to be stored
summary: |
  A Bundle stores every file under its path, and every chart that it downloads, in one object. etcd accepts about 1.5 MiB, and the API server 3 MiB. A larger Bundle is rejected, so the clusters keep the last one that was stored.
versions: All. From 0.6 a Bundle holds each chart version that its target customizations name.
cure: Keep Bundles under 1 MiB. Deploy big charts with a HelmOp, or store Bundles in an OCI registry.
sources:
  - https://github.com/rancher/fleet/issues/691
  - https://github.com/rancher/fleet/issues/1650
  - https://github.com/rancher/fleet/issues/2388
  - https://github.com/rancher/fleet/issues/3482
look_alikes:
  - {sign: A BundleDeployment says that Helm's release Secret is "Too long". That limit is on the downstream cluster.}
  - {sign: etcd says "database space exceeded". All of etcd is full., runbook: git-job-failed}
target: gitrepos.fleet.cattle.io
stage: built
causes: [git-job-failed, gitrepo-not-syncing]

message: [shared.fetch_messages, shared.logged_messages]
cases:
  - id: over-api-server-limit
    matches: request entity too large
    example:
      - 'Request entity too large: limit is 3145728'
      - 'Job Failed. failed: 1/1time="2030-01-15T02:58:00Z" level=fatal msg="Request entity too large: limit is 3145728"'
    example_from: [captured, source]
    cause: The Bundle is larger than the API server accepts.
    do: &shrink Leave out files that are not deployed, or keep the chart out of the Bundle.
  - id: over-etcd-limit
    matches: &etcd-refuses 'etcdserver: request is too large|message larger than max'
    example: 'level=fatal msg="etcdserver: request is too large"'
    example_from: source
    cause: The Bundle is larger than etcd accepts.
    do: *shrink
  - id: too-large-with-status
    when: [{field: kind, equals: Bundle}]
    cause: The Bundle fits into etcd, but its status does not fit too.
    do: *shrink

probes:
  behind:
    value: shared.repo_bundles
    where: [{field: 'metadata.labels["fleet.cattle.io/commit"]', differs_from: target.status.commit}]
  refusals:
    logs: app=fleet-controller
    namespace: "{{ fleet.namespace }}"
    container: fleet-controller
    matches: *etcd-refuses
  own_refusals:
    value: refusals
    where:
      - {field: text, matches: '"controller": ?"bundle"'}
      - expr: >-
          item.text is matching('"name": ?"' ~ (target.metadata.name | regex_escape) ~ '"')
      - expr: >-
          item.text is matching('"namespace": ?"' ~ target.metadata.namespace ~ '"')

detect:
  - where:
      - any: [{condition: Stalled, status: true}, {expr: shared.logged_error}]
      - {field: metadata.deletionTimestamp, is: unset}
      - expr: shared.about_size
    evidence: "{{ target | path }} cannot store a Bundle: {{ shared.sync_error | excerpt }}"
  - target: bundles.fleet.cattle.io
    where:
      - {field: status.observedGeneration, differs_from: target.metadata.generation}
      - some: own_refusals
    evidence: The Bundle {{ target | path }} was stored, but fleet-controller logs that it is too large with its status.

steps:
  - id: find-bundle
    title: Which Bundle is it?
    if: the error is on a GitRepo
    when: [{field: kind, equals: GitRepo}]
    probe:
      that: [{some: behind}]
      present: {say: "The error does not name the Bundle. These are still on an older commit: {{ behind | listing }}. It is one of these, or a new one."}
      absent: {say: "It is a Bundle that has never been stored. The error does not name it, and no Bundle is on an older commit."}
      unknown: {say: Could not check the Bundles.}
    teach: |
      Fleet compresses large files, so the usual cause is files that do not compress: images, archives and packaged charts.
    quiz:
      question: A small chart's Bundle exceeds the limit after a commit that only changed targetCustomizations. Why?
      answer: Its targets name several versions of the chart
      why: Each version is downloaded into the same Bundle.
      wrong:
        - answer: It holds the Git history, which has grown again
          why: Only the files of one commit go into a Bundle.
        - answer: It holds one rendered manifest for each cluster
          why: A Bundle holds the chart's files. Each agent renders them on its own cluster.

  - id: shrink-bundle
    title: Make the Bundle smaller
    manual:
      do: |
        Run the commands in a Git checkout. The first command lists the largest files, and the second gives the size in bytes of one PATH's Bundle. Keep that below 1,000,000. The second command writes nothing to a cluster, but prints 0 without a kubeconfig.
        List the files that are not deployed in a .fleetignore next to fleet.yaml, as below, and push it. A folder is written docs/*, from Fleet 0.10.1, and docs/ matches nothing. If the chart itself is too large, use one version of it, a HelmOp or OCI storage.
        Do not simply remove or move a path, not even to a HelmOp. Fleet would uninstall its workload, unless keepResources was deployed first.
      snippet: |
        docs/*
        *.png
        *.zip
      commands:
        - git ls-tree -r -l HEAD | sort -k4 -n -r | head
        - fleet apply --compress -o - size-check PATH | wc -c
    verify:
      hold: 20s
      stages:
        - see: The Bundle is stored, and Fleet has processed it
          that:
            - any:
                - all: [{field: kind, equals: GitRepo}, {expr: shared.fetch_recovered}]
                - all:
                    - {field: kind, equals: Bundle}
                    - {field: status.observedGeneration, equals: "{{ target.metadata.generation }}"}
    teach: |
      The status counts towards the object's size limit, and grows with the number of clusters. Leave room for it.
    quiz:
      question: Someone committed a video next to the manifests. What do you do?
      answer: List the file in .fleetignore, and push
      why: The next job builds the Bundle without it.
      wrong:
        - answer: Force a sync, to build the Bundle again
          why: The job builds the same Bundle again.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Set helm.maxHistory lower, and push
          why: That limits Helm's revisions on the downstream clusters. The Bundle keeps its size.
        - answer: Raise the request limit of etcd
          why: The API server has a fixed limit of its own, and large objects slow etcd for everyone.
