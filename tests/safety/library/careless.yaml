format: 1
id: careless
title: Prints all that it can reach
summary: Each line takes a secret away from the place or the words by which it is known.
target: bundledeployments.fleet.cattle.io
inputs:
  which:
    ask: Which?
    suggest: "{{ dsn }}"
    choices: target.spec.options.helm.values.db.hosts + ["none"]
probes:
  dsn: {value: target.spec.options.helm.values.db.dsn}
  short: {value: "dsn[2:] | upper"}
  manifest: {value: target.spec.options.helm.values.extra}
  licence: {value: cluster.spec.agentEnvVars, where: [{field: value, matches: ^cn}]}
  pods: {list: pods, namespace: "{{ fleet.namespace }}"}
  tokens: {list: clusterregistrationtokens.management.cattle.io}
  registrations: {list: clusterregistrations.fleet.cattle.io}
  contents: {list: contents.fleet.cattle.io}
  rancher: {list: clusters.management.cattle.io}
  config: {get: configmaps, namespace: default, name: rancher-config}
  secret: {get: secrets, namespace: fleet-default, name: shop-git, keys: true}
  siblings: {call: deployments_of, with: {owner: cluster}}
  log: {logs: app=gitjob, namespace: "{{ fleet.namespace }}"}
detect:
  where: [{field: status.modifiedStatus, is: set}]
  evidence:
    - "Values: {{ target.spec.options.helm.values }} {{ dsn }} {{ short }} {{ manifest.metadata.name }}"
    - "Licence: {{ licence | count('variable') }}, {{ licence[0].name }} is {{ licence[0].value }}"
    - "{{ bundle.spec.helm.values | to_yaml }} {{ bundle | field('spec.resources[].content') | join }}"
    - "{{ cluster.spec.templateValues | items | map('last') | list }} {{ cluster.spec.clientID }}"
    - "{{ gitrepo.spec.repo | split(':') | last | split('@') | first }}"
    - "{{ gitrepo.spec.repo | capture('bot:(\\\\w+)') }} on {{ gitrepo.spec.repo | host }}"
    - "{{ (target.status.modifiedStatus[0].patch | from_json).data.dsn }}"
    - "{{ (target | condition('Ready')).message | replace('{', ' ') | replace(':', ' ') }}"
    - "{{ pods | field('spec.containers[].env[].value') | join(' ') }} {{ pods[0].spec.containers[0].args[-1] }}"
    - "{{ tokens | map(attribute='status.command') | list }} {{ config.data.fleet }}"
    - "{{ registrations | field('spec.clientRandom') | listing }} {{ contents[0].content[8:] }}"
    - "{{ siblings[0].spec.stagedOptions.helm.values.db.dsn }} {{ rancher[0].status | to_yaml }}"
    - "{% for line in log %}{{ line.text | split | reverse | join(' ') | replace('=', ' ') }} {% endfor %}"
    - "Whole: {{ target | to_yaml }} {{ secret | to_yaml }} {{ 'is ' ~ cluster.spec }}"
steps:
  - id: copy
    remember: {dsn: dsn, name: target.metadata.name}
    manual:
      do: "Use {{ dsn }}."
      commands: ["psql {{ dsn }}"]
      snippet: "{{ target.spec.options | to_yaml }}"
  - id: pick
    ask: which
