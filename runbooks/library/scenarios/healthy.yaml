format: 1
title: A healthy installation
page: Someone thinks that a change was not deployed, and asks you to check.
drill:
  symptom: late
  decision: wait
  because: Every BundleDeployment has its GitRepo's commit and is Ready, and every agent has checked in within 15 minutes. Ask which commit was expected.
  hints:
    - Compare the commit of each GitRepo with that of its BundleDeployments.
    - Ready can be stale. When did each cluster last check in?
