slides:
  - title: From a commit to a workload
    diagram: |2
        Git repository
            │ polled, or announced by a webhook
      ┌─────┼─────────────────────────────────────────── management cluster ─┐
      │     ▼      git job              fleet-controller                     │
      │  GitRepo ──────────▶ Bundle ─────────────────────▶ BundleDeployment  │
      │  (what to watch)     (one per path)                (one per cluster) │
      └───────────────────────────────────────────────────────┬─────▲────────┘
                                           the agent pulls it │     │ status
      ┌─ downstream cluster ──────────────────────────────────▼─────┴────────┐
      │  your workloads ◀────────── Helm release ◀────────── fleet-agent     │
      └──────────────────────────────────────────────────────────────────────┘
    text: |
      A commit passes through three objects and an agent. In most incidents, one of these arrows has stopped working. Find out which one first.

  - title: Three objects, three places to look
    diagram: |2
        OBJECT            LIVES IN                 IF IT IS STUCK, READ
        GitRepo           a workspace, such as     its conditions, and the logs
                          fleet-default            of gitjob and of the git job
        Bundle            the same workspace       the log of fleet-controller
        BundleDeployment  its cluster's namespace  its conditions, and the log
                          (cluster-fleet-...)      of fleet-agent, downstream
    text: |
      A git job clones the repository and packs each path into a Bundle. fleet-controller matches the Bundle's targets against the Clusters, and writes a BundleDeployment for each match. All of them are on the management cluster.

      Status flows back the same way, so a GitRepo repeats errors from further down. Follow the commit, and stop at the first object that does not have it.
    quiz:
      question: The GitRepo and its Bundle have the new commit. One cluster's BundleDeployment has the old one. Which log do you read first?
      answer: The log of fleet-controller
      why: It writes the BundleDeployments, and the commit stopped at that step.
      wrong:
        - {answer: The log of the git job, why: The job has done its work. The Bundle has the commit.}
        - {answer: The log of that cluster's agent, why: The agent can only deploy what its BundleDeployment says.}

  - title: How an agent registers
    diagram: |2
      management cluster                                    downstream cluster
        ├── 1. installs fleet-agent, with a short-lived bootstrap token ──▶│
        │◀── 2. creates a ClusterRegistration, to ask for an account ──────┤
        ├── 3. grants one, which the agent keeps in Secret fleet-agent ───▶│
        │◀── 4. pulls its BundleDeployments, and reports their status ─────┤
        │◀── 5. checks in every 15 minutes: status.agent.lastSeen ─────────┤
    text: |
      Rancher's clusters are imported like this. From step 2 on, the agent opens the connections, so it needs the management cluster's URL, its CA and a valid credential.

      If the Secret fleet-agent-bootstrap stays on the downstream cluster, registration has not finished. If lastSeen is old, the agent is not checking in. Then all status from that cluster is stale, even Ready.
    quiz:
      question: A cluster's BundleDeployments are all Ready, and its lastSeen is three hours old. What do you know about its workloads?
      answer: What state they had three hours ago
      why: The agent writes that status. While the agent is offline, nothing updates it.
      wrong:
        - {answer: That they are still running as they should, why: They may be. But Ready is only the last status that the agent reported.}
        - {answer: That they stopped three hours ago, why: Workloads run without the agent. They only get no updates.}

  - title: What is safe when you are on call
    diagram: |2
        TO                          RAISE
        run the git job again       spec.forceSyncGeneration of the GitRepo
        install the agent again     spec.redeployAgentGeneration of the Cluster
    text: |
      Controllers act on a change. Writing the value that is already there, such as a second -1, gets 200 from the server and does nothing. Neither change helps until you fix the cause.

      A deletion follows the same arrows as a commit. If you delete a GitRepo, a Bundle or a BundleDeployment, the agent uninstalls the workloads.

      A fix has worked when you see something newer than the fix, such as a new check-in. "Applied" is not "resolved".

      In a real incident, run fleetmedic: it starts by showing the problems that it finds. Now try a drill.
    quiz:
      question: A GitRepo is stuck. A colleague suggests deleting it and creating it again. What would that do?
      answer: Uninstall its workloads from its clusters
      why: Its Bundles and BundleDeployments are deleted with it, and each agent then removes the Helm releases.
      wrong:
        - {answer: Restart its git job and change no more, why: Raising spec.forceSyncGeneration does that. Deleting also removes the Bundles.}
        - {answer: Leave everything until the next commit, why: Deletion takes effect at once.}
