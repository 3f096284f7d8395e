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
      A commit passes three objects and an agent. Most incidents are one of these arrows not working, and your first job is to find out which.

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

      Status flows back the same way, so a GitRepo repeats errors from further down. Follow the commit, and stop at the first object that lacks it.
    quiz:
      question: The GitRepo and its Bundle have the new commit. One cluster's BundleDeployment has the old one. Whose log do you read first?
      answer: That of fleet-controller
      why: It writes the BundleDeployments, and that is the arrow at which the commit stopped.
      wrong:
        - {answer: That of the git job, why: The job has done its work. The Bundle has the commit.}
        - {answer: That of the cluster's agent, why: The agent can only deploy what its BundleDeployment says.}

  - title: How an agent registers
    diagram: |2
      management cluster                                    downstream cluster
        ├── 1. installs fleet-agent, with a short-lived bootstrap token ──▶│
        │◀── 2. creates a ClusterRegistration, to ask for an account ──────┤
        ├── 3. grants one, which the agent keeps in Secret fleet-agent ───▶│
        │◀── 4. pulls its BundleDeployments, and reports their status ─────┤
        │◀── 5. checks in every 15 minutes: status.agent.lastSeen ─────────┤
    text: |
      Rancher's clusters are imported like this. From step 2 on, it is the agent that calls, so it needs the management cluster's URL, its CA and a valid credential.

      A Secret fleet-agent-bootstrap that stays downstream means that registration has not finished. An old lastSeen means that the agent is silent, and then all status from that cluster is stale, even Ready.
    quiz:
      question: A cluster's BundleDeployments are all Ready, and its lastSeen is three hours old. What do you know about its workloads?
      answer: Only how they were when the agent last reported
      why: The agent writes that status. While it is silent, nothing updates it.
      wrong:
        - {answer: They are healthy, why: They may be. But Ready is the last thing that a silent agent said.}
        - {answer: They have stopped, why: Workloads run without the agent. They only get no updates.}

  - title: What is safe at night
    diagram: |2
        TO                          RAISE
        run the git job again       spec.forceSyncGeneration of the GitRepo
        install the agent again     spec.redeployAgentGeneration of the Cluster
    text: |
      Controllers act on a change. Writing the value that is already there, such as a second -1, gets 200 from the server and does nothing. Neither nudge helps while the cause remains.

      Deleting flows down the same arrows as a commit. Delete a GitRepo, a Bundle or a BundleDeployment, and the agent uninstalls the workloads.

      A fix has worked when you see something newer than the fix, such as a fresh check-in. "Applied" is not "resolved".

      On a real night, run fleetmedic: it opens on what it finds. Now try a drill.
    quiz:
      question: A GitRepo is stuck. A colleague suggests deleting it and creating it again. What would that do?
      answer: Uninstall its workloads from every cluster that it targets
      why: Its Bundles and BundleDeployments go with it, and each agent then removes the Helm releases.
      wrong:
        - {answer: Only restart the git job, why: Raising spec.forceSyncGeneration does that. Deleting also takes the Bundles.}
        - {answer: Nothing until the next commit, why: Deletion takes effect at once.}
