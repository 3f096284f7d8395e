format: 1
title: The controller logs all the time that nothing has changed
management:
  logs:
    - pod: fleet-controller-*
      lines:
        - {age: 5m, text: &line '{"level":"info","logger":"bundle","msg":"Unchanged bundledeployment","name":"shop-web"}'}
    - &twenty
      pod: fleet-controller-*
      lines: [*line, *line, *line, *line, *line, *line, *line, *line, *line, *line,
              *line, *line, *line, *line, *line, *line, *line, *line, *line, *line]
    - *twenty
    - *twenty
    - *twenty
    - *twenty
expect:
  notices: [{runbook: harmless-bug, target: cattle-fleet-system/fleet-controller, cause: unchanged-deployment-logged}]
