format: 1
title: The chart comes from a repository, and the local files are only its values
management:
  objects:
    - kind: Bundle
      metadata: {name: platform-monitoring}
      spec:
        helm: {repo: "https://charts.example.com", chart: monitoring, valuesFiles: [values.yaml]}
        resources: [{name: values.yaml, $patch: delete}]
expect:
  findings: []
