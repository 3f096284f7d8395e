format: 1
title: Four things that an upgrade would break, each beside one that it would not
page: Fleet is upgraded next week. What must be done first?
installation: {fleet: 0.14.5, rancher: none}
management:
  objects:
    - apiVersion: v1
      kind: Secret
      metadata: {name: chart-login, namespace: fleet-default}
      stringData: {username: deploy, password: not-a-real-one}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmSecretName: chart-login, helmRepoURLRegex: 'charts\.test'}
    - kind: GitRepo
      metadata: {name: platform}
      spec: {helmSecretName: chart-login, helmRepoURLRegex: 'oci://registry\.test/'}
    - kind: Bundle
      metadata: {name: shop-web}
      spec:
        helm: {repo: "https://charts.test/stable", chart: web, version: 1.0.0}
        namespaceLabels: {team: web, pod-security.kubernetes.io/enforce: restricted}
        resources!:
          - {name: .chart/0a1b/web/Chart.yaml, content: "name: web"}
          - {name: .chart/0a1b/web/templates/hook.yaml, content: 'run: {{ .Files.Get "scripts/run.sh" | quote }}'}
          - {name: .chart/0a1b/web/scripts/run.sh, encoding: base64+gz, content: H4sIAAAAAAAAA0tNzshXKC5JLCrhUlbQhQMuABgiYrkYAAAA}
    # Without a Chart.yaml, Helm does not render the file.
    - kind: Bundle
      metadata: {name: shop-api}
      spec:
        namespaceLabels: {team: api}
        resources!: [{name: templates/api.yaml, content: "# ----------"}]
    - kind: Bundle
      metadata: {name: platform-monitoring}
      spec:
        helm: {chart: "oci://registry.test/monitoring", version: 1.0.0}
        resources!:
          - {name: Chart.yaml, content: "name: monitoring"}
          - {name: README.md, content: "----------"}
          - {name: templates/NOTES.txt, content: "----------"}
          - {name: templates/ca.yaml, content: "{{/* ---------- */}}\n---\nca: -----BEGIN CERTIFICATE-----"}
    - kind: Cluster
      metadata: {name: edge-2}
      status: {agent: {lastSeen: now-3h}}
  heal: [GitRepo/shop, GitRepo/platform]
contexts: []
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2}]
  upgrades:
    - to: "0.15.0"
      risks:
        agent-offline: [fleet-default/edge-2]
    - to: "0.15.2"
      risks:
        agent-offline: [fleet-default/edge-2]
        chart-cut-at-dashes: [fleet-default/shop-web]
        helm-login-pattern-anchored: [fleet-default/shop]
        pod-security-labels-ignored: [fleet-default/shop-web]
