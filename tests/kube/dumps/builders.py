"""Small objects, and the files and archives that hold them."""

import io
import json
import tarfile

import yaml


def obj(kind, path, labels=None, **fields):
    namespace, _, name = path.rpartition("/")
    built_in = kind in ("ConfigMap", "Event", "Namespace", "Pod", "Secret")
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    return {
        "apiVersion": "v1" if built_in else "fleet.cattle.io/v1alpha1",
        "kind": kind,
        "metadata": {key: value for key, value in metadata.items() if value},
        **fields,
    }


def listing(*items):
    return {"apiVersion": "v1", "items": list(items), "kind": "List", "metadata": {}}


def as_bytes(content):
    if isinstance(content, dict):
        content = yaml.safe_dump(json.loads(json.dumps(content)))
    return content.encode() if isinstance(content, str) else content


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def tar(path, members, mode="w:gz"):
    with tarfile.open(path, mode) as archive:
        for name, content in members.items():
            data, info = as_bytes(content), tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return path


def names(objects):
    return [each["metadata"]["name"] for each in objects]
