format: 1

probes:
  cut: {call: files_cut_at_dashes, with: {bundle: target}}

risks:
  - id: chart-cut-at-dashes
    title: Helm 4.1 cuts a chart's manifests at a long line of dashes
    fleet: ">=0.15.1,<0.16.0"
    target: bundles.fleet.cattle.io
    where: [{some: cut}]
    effect: >-
      Helm will take seven dashes in a row, or six with text right after them, for the end of a YAML document, even in
      a script or a comment. If that text is rendered, the chart's next deployment usually fails with
      "error merging manifests". What is already deployed keeps running.
    evidence: "{{ target | path }} has such a line in {{ cut | listing(3) }}."
    do: >-
      Shorten those lines to five dashes, or use another character. If the chart is not yours, choose a release of
      Fleet that does not have this bug.
    bug: https://github.com/rancher/fleet/issues/5084
    fixed_in: [0.16.0]
