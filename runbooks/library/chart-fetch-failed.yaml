format: 1
id: chart-fetch-failed
title: A Helm chart does not download
summary: |
  A fleet.yaml or a HelmOp names a chart that Fleet cannot fetch. The name or version is wrong, or the server requires a login. Newer versions send a GitRepo's Helm credentials only to URLs that match spec.helmRepoURLRegex, so an upgrade can cause this error.
versions: All. The regular expression is required from 0.12.15, 0.13.11, 0.14.6 and 0.15.2.
cure: Pin chart versions that the repository keeps, and give every GitRepo with a Helm Secret an anchored helmRepoURLRegex.
sources:
  - https://github.com/rancher/fleet/issues/1044
  - https://github.com/rancher/fleet/issues/1235
  - https://github.com/rancher/fleet/issues/4718
  - https://github.com/rancher/fleet/issues/5286
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/bundlereader/resources.go
look_alikes:
  - {sign: The message ends in x509., runbook: repo-ca-untrusted}
  - {sign: The Git server rejects the login., runbook: git-auth-failed}
  - {sign: The Helm Secret does not exist., runbook: gitrepo-secret-missing}
  - {sign: A HelmOp says that its helm options are invalid., runbook: helmop-not-accepted}
  - {sign: The chart was fetched but does not render., runbook: manifest-rejected}
target: gitrepos.fleet.cattle.io
stage: [built, fetched, applied]
causes: [git-job-failed, gitrepo-not-syncing]

message: [shared.fetch_messages, shared.logged_messages]
cases_after: [git-host-key-rejected, repo-ca-untrusted]
cases:
  # Nothing was asked of a server yet.
  - id: url-regex-invalid
    matches: 'failed to add auth to request for .*error parsing regexp'
    example: 'failed to add auth to request for repo=https://charts.example.com chart=web version=: error parsing regexp: missing argument to repetition operator: `*`'
    example_from: captured
    cause: spec.helmRepoURLRegex is not a regular expression. It takes no shell wildcard, and while it is wrong no chart is downloaded.
    do: Set it to {{ server_pattern }}, if that is the server that the Helm Secret is meant for. Fleet sends the password to every URL that matches.
  - id: helm-secret-missing
    matches: 'could not read Helm auth from secret: secrets? \\?"(?P<secret>[^"\\]+)\\?" not found'
    example: 'could not read Helm auth from secret: Secret "chart-login" not found'
    example_from: captured
    cause: spec.helmSecretName is {{ match.secret }}, and {{ target.metadata.namespace }} has no such Secret. Fleet looks only in the HelmOp's own namespace.
    do: Create the Secret there, with the keys username and password. If the chart is public, remove spec.helmSecretName.
  - id: helm-secret-incomplete
    matches: "(username|password) is set in the secret, but (?P<key>username|password) isn't"
    example: "could not read Helm auth from secret: password is set in the secret, but username isn't"
    example_from: captured
    cause: The Helm Secret has no key {{ match.key }}. Fleet needs both username and password, also for a token.
    do: Add {{ match.key }} to the Secret that spec.helmSecretName names. A token goes under password, with the user name that its server asks for.
  - id: oci-under-repo
    matches: 'unsupported protocol scheme \\?"oci'
    fleet: "<0.16.0"
    example: 'failed to resolve URL of repo=oci://registry.example.com/charts chart=web version=1.0.0: Get "oci://registry.example.com/charts/index.yaml": unsupported protocol scheme "oci"'
    example_from: captured
    cause: helm.repo is an oci:// URL, and this version of Fleet asks every repo for an index.yaml, which a registry does not have.
    bug: https://github.com/rancher/fleet/pull/4698
    fixed_in: 0.16.0
    do: In fleet.yaml, remove repo and write the whole URL under chart, as oci://HOST/PATH/CHART. Then push.
  - id: repo-without-scheme
    matches: 'index\.yaml\\?": unsupported protocol scheme'
    example: 'failed to resolve URL of repo=acme chart=web version=: failed to fetch "acme/index.yaml": Get "acme/index.yaml": unsupported protocol scheme ""'
    example_from: captured
    cause: helm.repo is not a URL that Fleet can ask for an index. Fleet does not know the short names from `helm repo add`.
    do: Put the whole https:// URL under repo in {{ home }}. `helm repo list` shows it.
  - id: scheme-unsupported
    matches: 'retrieving file from \\?"(?P<scheme>\w+)://[^"]*": stat \S+ no such file'
    example: 'retrieving file from "s3://charts.example.com/web-1.0.0.tgz": stat /workspace/source/app/s3:/charts.example.com/web-1.0.0.tgz: no such file or directory'
    example_from: captured
    cause: This version of Fleet cannot download from {{ match.scheme }}:// URLs, so it looks for a file of that name. It knows only HTTP, Git and OCI.
    do: Check the start of the URL in {{ home }}. If the chart is in a bucket, use its https URL, or copy it to a Helm repository or a registry.
  - id: local-chart-missing
    matches:
      - 'retrieving file from \\?"(?P<chart>[^":\\]+)\\?": stat \S+ no such file'
      - 'source path error: stat (/workspace/source/)?(?P<chart>\S+): no such file'
    example: 'loading directory .chart/e417389b, app: retrieving file from "charts/web": stat /workspace/source/app/charts/web: no such file or directory'
    example_from: captured
    cause: fleet.yaml has a chart and no repo, so Fleet takes {{ match.chart }} for a folder in Git. The commit has no such folder.
    do: For a chart on a server, add helm.repo. For a chart in Git, write its path relative to the folder of fleet.yaml. Then push.
  - id: oci-url-invalid
    matches: 'invalid reference: (invalid (repository|registry|tag)|missing (registry or )?repository)'
    and_matches: &about-a-chart
      - 'failed to (resolve URL of|add directory for chart|read helm repo)|loading directory \.chart/'
      - helm chart download|downloading OCI chart|updating helm dependencies
      - 'retrieving file from \\?"(\w+::|\w+://|git@)|bad response code: \d+|could not get a chart version'
      - 'https?://\S+(/index\.yaml|\.tgz|/v2/\S+/(tags/list|manifests/))'
      - &no-login credential not found|helmRepoURLRegex is empty|could not read Helm auth
      - &no-chart 'no chart (name|version) found|no URLs found for chart|could not find protocol handler'
    example: 'could not get a chart version: failed to create OCI client: invalid reference: invalid repository "Acme/web"'
    example_from: captured
    cause: The chart's oci:// URL is not a valid address in a registry, so Fleet has not contacted the registry.
    do: Write it in {{ home }} as oci://HOST/PATH/CHART, all in lower case and with no slash at the end. The version goes under version.
  - id: oci-version-empty
    matches: 'failed to compute version constraint from version \\?"\\?":'
    example: 'could not get a chart version: failed to compute version constraint from version "": improper constraint: ""'
    example_from: captured
    cause: spec.helm.version is empty. For a chart in an OCI registry, this Fleet does not take that to mean the newest version.
    do: Set spec.helm.version to a version of the chart. A range such as 1.x also works, and Fleet then deploys the newest match.
  - id: version-invalid
    matches: 'improper constraint: \\?"?(?P<version>[^"\\\n]*)'
    unless: &of-a-dependency 'dependency \S+ has an invalid version'
    example: 'failed to resolve URL of repo=https://charts.example.com chart=web version=latest: improper constraint: "latest"'
    example_from: captured
    cause: The chart's version is {{ match.version }}, which is neither a version nor a range. Charts have no tags such as latest.
    do: Set version in {{ home }} to one such as 1.2.3, or to a range such as 1.2.x. With a range, Fleet deploys the newest match.

  # Helm downloads what Chart.yaml depends on, and gets none of Fleet's Secrets.
  - id: dependency-repo-alias
    matches: 'no repository definition for (?P<repo>\S+?)[.,] '
    example: "updating helm dependencies: no repository definition for @acme. Please add them via 'helm repo add'"
    example_from: captured
    cause: A dependency in Chart.yaml names its repository {{ match.repo }}. That name exists only where somebody ran `helm repo add`, and not in Fleet's job.
    do: Write the repository's whole URL under dependencies in Chart.yaml, and push.
  - id: dependency-version-missing
    matches:
      - "can't get a valid version for (\\d+ subchart|dependency|repositories)"
      - '\S+ chart not found in repo \w+://'
      - *of-a-dependency
    example: >-
      updating helm dependencies: can't get a valid version for 1 subchart(s): "web" (repository "https://charts.example.com", version "9.9.9").
    example_from: captured
    cause: A dependency in Chart.yaml asks for a name or a version that its repository does not have. The chart in fleet.yaml is not the cause.
    do: Correct the entry under dependencies in Chart.yaml, and push. The command shows the same error in a Git checkout.
    commands: [&update-dependencies helm dependency update CHART_FOLDER]
  - id: dependency-folder-missing
    matches: '(helm dependencies|relative to \S+): directory (/workspace/source/)?(?P<path>\S+) not found'
    example: 'updating helm dependencies: directory /workspace/source/web not found'
    example_from: captured
    cause: A dependency in Chart.yaml has a file:// path or no repository, and leads to {{ match.path }}. The commit has no such folder.
    do: Correct the path, which is relative to Chart.yaml, or commit the folder. Check that .gitignore does not leave it out. Then push.
  - id: dependency-repo-unreadable
    matches:
      - no cached repository for helm-manager-
      - '(helm dependencies|relative to \S+): could not (download|retrieve list of tags).*(\b40[13]\b|credential not found)'
    example: "updating helm dependencies: no cached repository for helm-manager-7614318a found. (try 'helm repo update')"
    example_from: captured
    cause: >-
      Helm could not read the repository of a dependency in Chart.yaml. It is private, unreachable or misspelt.
      Fleet does not send the Helm Secret's login for dependencies.
    do: >-
      Check the URLs under dependencies. For a private repository, run the command in a Git checkout, and push the
      archives that it puts into charts/. Fleet downloads nothing if they are all there.
    commands: [*update-dependencies]

  # The way to the server.
  - id: proxy-failed
    matches: 'proxyconnect|(Get|Head) \\?"[^"]+": (Forbidden|Proxy Authentication Required)'
    and_matches: *about-a-chart
    example: 'failed to resolve URL of repo=https://charts.example.com chart=web version=: Get "https://charts.example.com/index.yaml": Forbidden'
    example_from: source
    cause: Fleet goes to {{ shared.failing_host }} through a proxy, which is down or refuses the request. The chart's login is not the cause.
    do: >-
      Ask the proxy's owner to allow this server, and any server that it redirects to. Add a server inside your own
      network to the noProxy setting. A change to that restarts the pods of Fleet that use it.
  - id: host-unknown
    matches: 'dial tcp: lookup (?P<name>[\w.-]+)[^"]*no such host'
    and_matches: *about-a-chart
    example: 'failed to resolve URL of repo=https://chart.example.com chart=web version=: dial tcp: lookup chart.example.com on 10.43.0.10:53: no such host'
    example_from: source
    cause: The DNS of the cluster that downloads the chart answers that {{ match.name }} does not exist.
    do: >-
      Check the spelling in {{ home }}, and whether the chart has moved. If the name is not there, it comes from the
      repository's index or a redirect. For a private name, make the cluster's DNS forward its zone.
  - id: helmop-ignores-basic-http
    matches: &no-tls does not look like a TLS handshake|gave HTTP response to HTTPS
    and_matches: *about-a-chart
    when: [{field: kind, equals: HelmOp}, {expr: shared.chart_secret_name}, {field: "keys[]", of: helm_secret, equals: basicHTTP}]
    fleet: ">=0.13.0,<0.13.2"
    example: 'could not get a chart version: Get "https://registry.example.com:5000/v2/web/tags/list": http: server gave HTTP response to HTTPS client'
    example_from: source
    cause: The Helm Secret has the key basicHTTP, but this Fleet does not read it for a HelmOp and still uses HTTPS.
    bug: https://github.com/rancher/fleet/pull/3990
    fixed_in: [0.13.2, 0.14.0]
    do: Use the registry's HTTPS port in spec.helm.repo. If it has none, upgrade Fleet.
  - id: port-without-tls
    matches: *no-tls
    and_matches: *about-a-chart
    example: 'helm chart download: Get "https://registry.example.com:5000/v2/web/manifests/1.0.0": tls: first record does not look like a TLS handshake'
    example_from: captured
    cause: Fleet uses HTTPS, also for oci:// URLs, and {{ shared.failing_host }} does not speak TLS on that port.
    do: >-
      Use the server's HTTPS port. For a registry that has none, set basicHTTP to true in the Helm Secret. That works
      from Fleet 0.12.6 and 0.13.1, and for a HelmOp from 0.13.2. The login and the chart then travel unencrypted.
  - id: certificate-invalid
    matches: 'x509: (certificate (has expired|is valid for|is not valid for|relies on)|cannot validate certificate)'
    and_matches: *about-a-chart
    example: 'could not get a chart version: Get "https://192.0.2.8/index.yaml": x509: cannot validate certificate for 192.0.2.8'
    example_from: captured
    cause: The certificate of {{ shared.failing_host }} is out of date or is for another name. Adding a CA to the Helm Secret does not help.
    do: Use a name from the certificate in {{ home }}, or ask the server's owner for a new certificate. Do not turn off the check.
  - id: rate-limited
    matches: '(code:?|status) 429\b|toomanyrequests'
    and_matches: *about-a-chart
    example: 'failed to read helm repo from https://charts.example.com/index.yaml, error code: 429'
    example_from: captured
    cause: >-
      {{ shared.failing_host }} limits how often Fleet may ask.
      {% if target.kind == "GitRepo" %}Each commit downloads every chart of the GitRepo again.{% else %}Every
      cluster downloads a HelmOp's chart itself.{% endif %}
    do: Wait until the limit ends, because each new try counts too. Then give Fleet a login with a higher limit, or copy the chart to a server of your own.

  # The login.
  - id: registry-logins-collide
    matches: 'loading directory \.chart/.*: not logged in'
    fleet: [">=0.12.0,<0.12.6", "==0.13.0"]
    example: 'failed to process bundle: loading directory .chart/69fea935, app: not logged in'
    example_from: report
    cause: >-
      A fleet.yaml needs several downloads from an OCI registry, usually because of targetCustomizations. They share one
      login, and the first that ends logs the others out. The password is not the cause.
    bug: https://github.com/rancher/fleet/issues/3915
    fixed_in: [0.12.6, 0.13.1, 0.14.0]
    do: >-
      Force a sync, which deploys every bundle of the GitRepo again. It depends on timing, so it can fail again. Until
      you upgrade, you can also commit the charts to Git and name their folders under helm.chart.
  - id: credentials-withheld
    matches: &denied
      - '(code:?|status) 40[13]\b|(?<![\w/=.-])(unauthorized|forbidden|denied)(?![\w/-])|auth\w+ (required|failed)'
      - *no-login
    and_matches: *about-a-chart
    unless: &not-a-download 'on destination: |validation: chart|cannot load \w+\.(yaml|lock)|GetContent: |validation: (dependenc|more than)'
    when: [{expr: withheld}]
    example: &refused 'failed to read helm repo from https://charts.example.com/index.yaml, error code: 401'
    example_from: source
    cause: >-
      spec.helmRepoURLRegex {{ "does not match" if target.spec.helmRepoURLRegex else "is empty" }}, so
      {{ shared.failing_host }} does not get the login from {{ shared.chart_secret_name }}.
    do: Set spec.helmRepoURLRegex so that it matches this server and no other.
  - id: login-dropped-for-later-charts
    matches: *denied
    and_matches: *about-a-chart
    unless: *not-a-download
    when: [{field: spec.helmRepoURLRegex, is: set}, {expr: shared.chart_secret_name}, {some: mixed_bundles}]
    fleet: "<0.14.3"
    example: *refused
    example_from: source
    cause: >-
      The main chart of {{ mixed_bundles | listing }} does not match spec.helmRepoURLRegex. This Fleet then drops the login
      for the charts under targetCustomizations too, although they match.
    bug: https://github.com/rancher/fleet/pull/4336
    fixed_in: [0.14.3, 0.15.0]
    do: >-
      Upgrade Fleet, or copy the main chart to {{ shared.failing_host }} and use it from there. Do not widen the regular
      expression, because the other server would then get the password.
  - id: repo-path-cut-off
    matches: 'retrieving file from \\?"(?P<url>http[^"\\?]+\.tgz)\\?": bad response code: 40[34]'
    when: [{not: {field: ., of: shared.chart_source, matches: '/$|://[^/]+$'}}]
    fleet: "==0.14.3"
    example: 'loading directory .chart/e4f9f327, app: retrieving file from "https://charts.example.com/web-4.1.18.tgz": bad response code: 403'
    example_from: report
    cause: >-
      Fleet asked for {{ match.url }}. If that lacks the last folder of helm.repo, Fleet has cut it off, because repo does
      not end in a slash.
    bug: https://github.com/rancher/fleet/issues/4718
    fixed_in: [0.14.4, 0.15.0]
    do: Add a slash to the end of repo in {{ home }}. If the URL in the message is right, check the login and that the archive exists.
  - id: login-rejected
    matches: *denied
    and_matches: *about-a-chart
    unless: *not-a-download
    when: [{expr: shared.chart_secret_name}]
    example: *refused
    example_from: source
    cause: "{{ shared.failing_host }} refuses the download, although {{ shared.chart_secret_name }} is set."
    do: >-
      Put a login that {{ shared.failing_host }} accepts into the Secret {{ shared.chart_secret_name }}, under the keys
      username and password. Fleet does not read .dockerconfigjson there.
      Some servers also refuse a chart that does not exist, so check its URL too.
  - id: login-needed
    matches: *denied
    and_matches: *about-a-chart
    unless: *not-a-download
    example:
      - *refused
      - 'retrieving file from "https://charts.example.com/web-1.0.0.tgz": downloading "https://charts.example.com/web-1.0.0.tgz": unexpected status 401'
    example_from: [source, captured]
    cause: The download needs a login.
    do: >-
      Create a Secret with username and password, and put its name in spec.helmSecretName of the
      {% if target.kind == "GitRepo" %}GitRepo, and set spec.helmRepoURLRegex to {{ proposal }}{% else %}HelmOp.{% endif %}

  # The server answers, and does not have what was asked for.
  - id: chart-name-has-prefix
    matches: 'chart=(?P<prefix>[\w.-]+)/(?P<chart>[\w.-]+) version=.*no chart name found'
    example: 'failed to resolve URL of repo=https://charts.example.com chart=acme/web version=: no chart name found'
    example_from: captured
    cause: The chart is written as for `helm install`, with {{ match.prefix }}/ before its name. The repository's index has only the plain name.
    do: Set chart to {{ match.chart }} in {{ home }}.
  - id: chart-name-unknown
    matches: '(chart=(?P<chart>\S+) version=.*)?no chart name found'
    example:
      - 'failed to resolve URL of repo=https://charts.example.com chart=wbe version=: no chart name found'
      - 'level=fatal msg="no chart name found"'
    example_from: [captured, report]
    cause: The chart's name is wrong. Fleet has read the repository's index, and it lists no chart {{ match.chart | default("of that name") }} in any version.
    do: >-
      Correct chart in {{ home }}, and write it without a repository prefix. Upper and lower case matter. If the name is
      right, the chart has moved to another repository.
  - id: version-not-found
    matches: 'no chart version found for (?P<wanted>[^"\\\n]+)'
    example: 'failed to resolve URL of repo=https://charts.example.com chart=web version=9.9.9: no chart version found for web-9.9.9'
    example_from: captured
    cause: The repository has the chart, but no version that fits {{ match.wanted }}. It is not published yet, or was removed.
    do: >-
      Set version in {{ home }} to one that {{ shared.failing_host }} has. It is the chart's version, not the application's.
      A range skips versions such as 1.2.0-rc1, unless it ends in -0.
  - id: index-missing
    matches: 'failed to read helm repo from (?P<url>\S+), error code: 404'
    example: 'failed to read helm repo from https://charts.example.com/index.yaml, error code: 404'
    example_from: captured
    cause: There is no {{ match.url }}, so helm.repo is not the address of a Helm repository. Fleet has not looked for the chart yet.
    do: >-
      Set repo in {{ home }} to the URL that `helm repo add` takes, without index.yaml or the chart's name. It is not the
      project's web page or Git URL. The URL of a registry starts with oci://.
  - id: index-unreadable
    matches: '(resolve URL of repo=.* version=[^:]*|could not get a chart version): error (converting YAML|unmarshaling JSON)'
    example: 'failed to resolve URL of repo=https://charts.example.com chart=web version=: error converting YAML to JSON: yaml: line 3: mapping values are not allowed in this context'
    example_from: captured
    cause: "{{ shared.failing_host }} answers the request for index.yaml with something else, usually a web page. The YAML error is in that answer, not in your files."
    do: Request index.yaml under the repo URL yourself. If you get a home page, correct repo in {{ home }}. If you get a sign-in page, ask the server's owner.
  - id: archive-missing
    matches:
      - 'retrieving file from \\?"(?P<url>http[^"\\?]+)[^"]*": .*(status|response code:) 404'
      - 'bad response code: 404'
    example:
      - 'retrieving file from "https://charts.example.com/web-1.0.0.tgz": downloading "https://charts.example.com/web-1.0.0.tgz": unexpected status 404'
      - 'loading directory .chart/69fea935, app: bad response code: 404'
    example_from: [captured, captured]
    cause: >-
      There is no archive at {{ match.url | default("the chart's URL") }}. If that URL is not in {{ home }}, the
      repository's index lists a file that is gone.
    do: Correct the URL if you wrote it. Otherwise use another version, or ask the repository's owner to upload the archive or rebuild the index.
  - id: archive-unreadable
    matches: 'gzip: invalid header|does not appear to be a gzipped archive'
    example: 'retrieving file from "https://charts.example.com/web-1.0.0.tgz": opening gzip reader: gzip: invalid header'
    example_from: captured
    cause: The file that Fleet got is not a chart archive. It is usually a web page, or a Git LFS pointer, under the archive's name.
    do: >-
      Download the URL yourself, and look at the start of the file. Use the link to the raw file in {{ home }}, or have
      the archive uploaded again. An archive in Git must not be stored with LFS, which Fleet does not fetch.
  - id: oci-tag-missing
    matches:
      - 'could not find tag matching constraint \\?"(?P<version>[^"\\]*)\\?" in registry \S+ %!w'
      - 'could not locate a version matching provided version string (?P<version>[^"\\\n]*)'
    example: 'could not get a chart version: could not find tag matching constraint "2.x" in registry oci://registry.example.com/web: %!w(<nil>)'
    example_from: captured
    cause: The registry has the chart, and Fleet can list its tags, but none of them fits {{ match.version }}.
    do: Push that version, or correct version in {{ home }}. A range skips tags that are not versions, and those such as 1.2.0-rc1 unless it ends in -0.
  - id: oci-chart-missing
    matches:
      - '(helm chart download|on source): (?P<chart>[\w.:-]+/\S+): not found'
      - 'repository \\?"(?P<chart>[^"\\]+)\\?" not found in the registry'
    and_matches: *about-a-chart
    example: 'helm chart download: failed to perform "FetchReference" on source: registry.example.com/charts:1.0.0: not found'
    example_from: captured
    cause: The registry answers, and has nothing at {{ match.chart }}.
    do: >-
      Check that this version was pushed, and that the oci:// URL in {{ home }} ends in the chart's name. Fleet does not
      add helm.chart to the URL.
  - id: git-ref-missing
    matches:
      - 'retrieving file from .*resolving ref \\?"(?P<ref>[^"\\]+)\\?": reference not found'
      - "error downloading .*pathspec '(?P<ref>[^']+)' did not match"
    example: 'retrieving file from "git::https://git.example.com/acme/charts//web?ref=v9": resolving ref "v9": reference not found'
    example_from: captured
    cause: helm.chart points into a Git repository that has no branch, tag or commit {{ match.ref }}. The GitRepo's own branch is not the cause.
    do: Correct the value after ?ref= in fleet.yaml and push, or push that tag to the chart's repository.
  - id: git-folder-missing
    matches: 'subdir \\?"(?P<path>[^"\\]+)\\?"(: lstat .*no such file| not found)'
    example: 'retrieving file from "git::https://git.example.com/acme/charts//charts/web?ref=main": copying subdir "charts/web": lstat /tmp/fleet-subdir1/charts/web: no such file or directory'
    example_from: captured
    cause: Fleet fetched the repository or archive in helm.chart, and it has no folder {{ match.path }}.
    do: Correct the part after the double slash in helm.chart, and push. It is the path from the top of that repository to the folder of Chart.yaml.
  - id: chart-not-found
    matches: [*no-chart, '(code:?|status) 404\b|not found']
    and_matches: *about-a-chart
    unless: *not-a-download
    example: 'failed to resolve URL of repo=https://charts.example.com chart=web version=1.0.0: no URLs found for chart web 1.0.0 at https://charts.example.com'
    example_from: source
    cause: Fleet finds no chart with this name and version at {{ shared.failing_host }}.
    do: >-
      Check that {{ shared.failing_host }} has this chart in this version, and correct
      {{ home }}. Write the chart's name without a repository prefix.
      {% if target.kind == "GitRepo" %}An oci:// URL under chart, with no repo, works in every version that supports
      OCI.{% else %}An oci:// URL goes under repo, with no chart.{% endif %}
  - id: server-answers-an-error
    matches: '((response|error|status) code:?|unexpected status) (?P<code>400|405|5\d\d)\b'
    and_matches: *about-a-chart
    unless: *not-a-download
    example:
      - 'Job Failed. failed: 1/1 level=fatal msg="bad response code: 400"'
      - 'retrieving file from "https://charts.example.com/web-1.0.0.tgz": downloading "https://charts.example.com/web-1.0.0.tgz": unexpected status 400'
    example_from: [source, captured]
    cause: >-
      {{ "A chart's server" if shared.failing_host == "the server" else shared.failing_host }} answers with the HTTP status
      {{ match.code }}, so DNS and firewalls are not the cause.
    do: >-
      Request the chart's URL yourself, with the same login, and read the answer. 400 and 405 usually mean a wrong
      URL or a login that the server does not expect. 5xx means that the server or its proxy has a problem.
      {% if target.kind == "GitRepo" and shared.chart_secret_name %}If the chart is public, set spec.helmRepoURLRegex
      so that its server does not get the login from {{ shared.chart_secret_name }}.{% endif %}
  - id: download-failed
    matches: *about-a-chart
    unless: *not-a-download
    example: >-
      failed to resolve URL of repo=https://charts.example.com chart=web version=1.0.0:
      Get "https://charts.example.com/index.yaml": dial tcp 192.0.2.8:443: i/o timeout
    example_from: source
    cause: The download from {{ shared.failing_host }} fails.
    do: >-
      Check that {{ shared.failing_host }} is up, and that DNS, the firewall and the proxy let Fleet reach it.
      If it is reachable again, continue.

probes:
  helm_secret: {get: secrets, keys: true, namespace: "{{ target.metadata.namespace }}", name: "{{ target.spec.helmSecretName }}"}
  mixed_bundles:
    value: shared.repo_bundles
    placeholder: BUNDLE
    where:
      - {field: spec.helm.repo, is: set}
      - expr: item.spec.helm.repo is not matching(regex_in_force)
      - {field: "spec.targets[].helm.repo", equals: "{{ shared.chart_source }}"}
  home: {value: '"fleet.yaml" if target.kind == "GitRepo" else "spec.helm of the HelmOp"', placeholder: fleet.yaml or the HelmOp}
  # An agent tries again by itself, which soon ends a short outage.
  blip:
    holds:
      - {field: id, of: cause, in: [download-failed, server-answers-an-error]}
      - not: {condition: Deployed, status: false, older_than: 30s}
  not_about_trust: {holds: [{not: {expr: shared.about_ca}}, {not: {expr: shared.about_host_key}}]}
  denied: {holds: [{field: "[]", of: shared.fetch_messages + shared.logged_messages, matches_cases_of: chart-fetch-failed/login-needed}]}
  regex_required:
    holds:
      - any:
          - {field: ., of: shared.sync_error, matches: Regex is empty}
          - {field: version, of: fleet, version: [">=0.12.15,<0.13", ">=0.13.11,<0.14", ">=0.14.6,<0.15", ">=0.15.2"]}
  regex_in_force: {value: '("^(?:" if regex_required else "(?:") ~ target.spec.helmRepoURLRegex ~ ")"'}
  withheld:
    holds:
      - {field: kind, equals: GitRepo}
      - expr: denied and shared.chart_secret_name
      - any:
          - all: [{field: spec.helmRepoURLRegex, is: unset}, {expr: regex_required}]
          - all:
              - expr: target.spec.helmRepoURLRegex and shared.chart_source
              - expr: shared.chart_source is not matching(regex_in_force)
  # A registry's errors show its https API, while fleet.yaml says oci://.
  scheme:
    first:
      - when: [{not: {expr: shared.chart_source}}, {field: ., of: shared.failing_chart_url, matches: /v2/.+/(tags|manifests)/}]
        text: oci://
      - value: shared.failing_chart_url | capture("^(\\w+://|git@)") | default("https://")
  host_pattern: {value: shared.failing_chart_url | host | default("CHART_HOST") | regex_escape}
  server_pattern:
    value: '"^" ~ scheme ~ host_pattern ~ (":" if scheme == "git@" else "(/|$)")'
    placeholder: &any-server ^https://HOST(/|$)
  proposal:
    value: '[target.spec.helmRepoURLRegex, server_pattern] | select | join("|")'
    placeholder: *any-server

detect:
  - where:
      - any: [{condition: Stalled, status: true}, {expr: shared.logged_error}]
      - {field: metadata.deletionTimestamp, is: unset}
      - expr: shared.about_chart
      - expr: not_about_trust
    evidence: "{{ target | path }} cannot fetch a chart: {{ shared.sync_error | excerpt }}"
  - target: helmops.fleet.cattle.io
    where: [{condition: [Accepted, Polled], status: false}, {expr: shared.about_chart}, {expr: not_about_trust}]
    evidence: "{{ target | path }} cannot fetch its chart: {{ shared.sync_error | excerpt }}"
  - target: bundledeployments.fleet.cattle.io
    labels: fleet.cattle.io/fleet-helm-name
    where: [{condition: Deployed, status: false}, {expr: shared.about_chart}, {expr: not_about_trust}, {not: {expr: blip}}]
    if_named: [{expr: shared.about_chart}, {expr: not_about_trust}]
    evidence: "{{ target | path }} cannot fetch its chart: {{ shared.sync_error | excerpt }}"

steps:
  - id: check-regex
    title: Does helmRepoURLRegex stop Fleet from sending the credentials?
    if: the server refuses the download, and the GitRepo has a Helm Secret
    when: [{field: kind, equals: GitRepo}, {expr: denied and shared.chart_secret_name}]
    probe:
      that: [{expr: withheld}]
      present:
        say: Yes. Fleet sends the login only to URLs that match spec.helmRepoURLRegex.
        goto: allow-host
      absent: {say: "There is no sign of that. The login in {{ shared.chart_secret_name }} is the likely cause."}
      unknown: {say: "Could not check this. Make sure that spec.helmRepoURLRegex matches the chart's URL, as in {{ proposal }}"}
    teach: |
      Whoever can push to the repository chooses the chart URLs. The regular expression keeps them from sending your Helm login to a server of their own.
    quiz:
      question: After a patch upgrade of Fleet, a private chart gets 401. The password is right. What do you look at?
      answer: The pattern in spec.helmRepoURLRegex
      why: An empty value used to match every URL. Now it matches none.
      wrong:
        - answer: The Secret in spec.clientSecretName
          why: That is the Git login, and the clone worked.
        - answer: The certificates in spec.caBundle
          why: A 401 response means that the certificate was already trusted.

  - id: mend-chart
    title: Fix the chart's reference or login
    manual:
      with_cause: true
      also:
        - if: the error is on a BundleDeployment
          when: [{field: kind, equals: BundleDeployment}]
          do: >-
            The agent of {{ cluster | path }} downloads a HelmOp's chart itself, so that cluster must be able to
            reach {{ shared.failing_host }}.
    verify:
      within: 2m
      hold: 20s
      stages:
        - {see: The chart is fetched, that: [{expr: shared.fetch_recovered}]}
    then: end
    otherwise: force-sync
    teach: |
      A GitRepo's charts are downloaded once, by the git job, and stored in the Bundle. A HelmOp's chart is downloaded by every agent.

  - id: allow-host
    title: Allow the credentials for this server only
    manual:
      do: |
        Make sure that {{ shared.failing_host }} is the server that {{ shared.chart_secret_name }} is meant for. The server's name comes from the repository, and this change sends the password to that server. Then set the value below, both on the cluster and wherever this GitRepo is defined.
      snippet: |
        {{ {"spec": {"helmRepoURLRegex": proposal} } | to_yaml }}
      commands:
        - >-
          {{ kubectl }} patch gitrepos.fleet.cattle.io
          {{ target.metadata.name }} --type=merge -p {{ {"spec": {"helmRepoURLRegex": proposal} } | to_json }}
    verify:
      hold: 20s
      stages:
        - {see: The chart is fetched, that: [{expr: shared.fetch_recovered}]}
    then: end
    teach: |
      Anchor both ends of the host and escape its dots. Otherwise a longer name with the same beginning also matches.
    quiz:
      question: Which helmRepoURLRegex do you set for charts.example.com?
      answer: ^https://charts\.example\.com(/|$)
      why: It matches that server and no other.
      wrong:
        - answer: ^https://.*charts\.example\.com(/|$)
          why: That also matches evil.test/charts.example.com, so a commit could send the password there.
        - answer: ^https://charts\.example\.com.*$
          why: That also matches charts.example.com.evil.test.

  - id: force-sync
    use: force-sync
    if: the chart belongs to a GitRepo
    when: [{field: kind, equals: GitRepo}]
    explain: Fleet has not recovered by itself. It does not retry a failed job when only the server or, before 0.15, the Secret has changed.
    verify:
      hold: 20s
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}
