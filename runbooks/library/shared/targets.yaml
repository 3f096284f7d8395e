# For any of Fleet's objects as the target.
format: 1

probes:
  target_resource: {value: (target.kind | lower) ~ "s.fleet.cattle.io", placeholder: KIND}
