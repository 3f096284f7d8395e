format: 1
title: Fleet 0.12.4 fixes the old lists itself
based_on: gitrepo-status-shape-not-old-fleet
installation: {fleet: 0.12.4}
expect:
  findings: []
