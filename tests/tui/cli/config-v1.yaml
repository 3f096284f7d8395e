# Every key of format 1. Later releases must read this file as it is.
format: 1
read_only: false
runbooks: [team]
audit_file: state/audit.jsonl
request_timeout: 10s
contexts:
  "arn:aws:eks:eu-west-1:1:cluster/prod":
    production: true
    downstream: [edge-1, edge-2]
    namespace: fleet-default
  edge-2:
    read_only: true
