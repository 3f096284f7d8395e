format: 1
title: The job that gitjob complains about was for the previous commit
based_on: chart-fetch-failed-retried
management:
  logs:
    - pod: gitjob-*
      replace: true
      lines:
        - 'level=info msg="Deleting failed job to trigger retry fleet-default/shop-0a7d3 due to: level=fatal msg=\"no chart name found\"\n"'
expect:
  findings: []
