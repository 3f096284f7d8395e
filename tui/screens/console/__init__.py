"""The screens that follow the cluster as it changes: triage, the browser and the timeline."""
