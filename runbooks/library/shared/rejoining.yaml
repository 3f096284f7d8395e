# Giving a new token to an agent that registered itself, through its Helm release.
format: 1

probes:
  rejoin_name: {value: '"rejoin-" ~ cluster.metadata.name'}
  rejoin_advice:
    value: >-
      "Save the text below as rejoin.yaml, and run the commands in order. Replace each placeholder in capital letters.
      They need Helm 3.17 or later, with Fleet's chart repository added as fleet. The release keeps its clientID,
      address and CA. Only the agent restarts. Delete rejoin-values.yaml afterwards, because it contains the token."
