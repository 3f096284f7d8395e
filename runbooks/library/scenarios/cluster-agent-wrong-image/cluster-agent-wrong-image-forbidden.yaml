format: 1
title: The Deployment cannot be read, so the image is not ruled out
downstream:
  edge-2: {forbid: [deployments.apps]}
expect:
  findings: []
  unchecked: [cluster-agent-wrong-image]
