format: 1
title: The chart renders with empty values, and reports nothing
based_on: inline-chart
management:
  heal: [Bundle/platform-monitoring, BundleDeployment/platform-monitoring, GitRepo/platform]
expect:
  findings: [{runbook: inline-chart, target: fleet-default/platform-monitoring, confidence: likely}]
