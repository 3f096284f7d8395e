"""Exec plugins as shell scripts."""

import json
import shlex

VERSION = "client.authentication.k8s.io/v1"


def plugin(folder, script, mode="Never"):
    """A kubeconfig's `exec` entry. `runs` counts how often the script was started."""
    file = folder / f"plugin-{len(list(folder.glob('plugin-*.sh')))}.sh"
    file.write_text(f'#!/bin/sh\necho >> "{folder}/runs"\n{script}\n')
    file.chmod(0o700)
    return {"apiVersion": VERSION, "command": str(file), "interactiveMode": mode}


def runs(folder):
    return len((folder / "runs").read_text()) if (folder / "runs").exists() else 0


def credential(version=VERSION, **status):
    """A command that prints an ExecCredential."""
    document = {"apiVersion": version, "kind": "ExecCredential", "status": status}
    return f"printf %s {shlex.quote(json.dumps(document))}"
