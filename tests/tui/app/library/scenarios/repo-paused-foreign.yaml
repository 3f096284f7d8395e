format: 1
title: "Markup [/] in a title"
based_on: repo-paused
management:
  objects:
    - kind: GitRepo
      metadata:
        name: platform
        annotations: {why: "[/] [@click=app.quit]x[/] \e]52;c;eA==\a password=canary-7f3a"}
  logs:
    - {pod: gitjob-*, lines: ["paused [/] [@click=app.quit]x[/] \e[2J token=canary-7f3a"]}
