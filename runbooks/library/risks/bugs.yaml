# Bugs that one release brings and a later patch fixes.
format: 1

probes:
  deployments: {call: deployments_of, with: {owner: target}}
  content: {call: content_proof, with: {deployment: "deployments[0]"}}

risks:
  - id: revision-not-cloned
    title: A GitRepo's revision cannot be cloned
    fleet: ">=0.15.0,<0.15.4"
    target: gitrepos.fleet.cattle.io
    where:
      - {field: spec.revision, is: set}
      - {field: spec.branch, is: unset}
      - {not: {field: spec.revision, in: [HEAD, main, master]}}
    evidence: "{{ target | path }} is pinned to the revision {{ target.spec.revision }}."
    effect: >-
      The git job fetches no tags and no history. It fails for every tag, and for a commit that is not the newest of its
      branch. What is deployed keeps running.
    do: Choose a release that has the fix. Otherwise make a branch at that revision, and use spec.branch in its place.
    bug: https://github.com/rancher/fleet/issues/5181
    fixed_in: [0.15.4, 0.16.0]

  - id: bundle-size-breaks-hash
    title: A Bundle has one of the sizes that the agent hashes wrongly
    fleet: "==0.13.0"
    # Earlier releases from 0.10 have the bug already.
    requires: {fleet: ">=0.12.6"}
    target: bundles.fleet.cattle.io
    where:
      - some: deployments
      # One byte more than a size of the agent's read buffer.
      - field: size
        of: content
        in: [513, 1537, 3585, 7681, 15873, 32257, 65025, 130561, 261633, 523777, 1048065, 2096641, 4193793]
    evidence: The content of {{ target | path }} has {{ content.size }} bytes.
    effect: The agent leaves the last byte out of the hash, and rejects the bundle as damaged when it next deploys it.
    do: Choose a release that has the fix. Otherwise add a comment to one of the bundle's manifests, to change its size.
    bug: https://github.com/rancher/fleet/issues/3807
    fixed_in: [0.12.6, 0.13.1, 0.14.0]
