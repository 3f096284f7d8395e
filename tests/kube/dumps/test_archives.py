import gzip
import io
import json
import os
import random
import tarfile
import zipfile
from datetime import UTC, datetime

import pytest

from kube.dumps import open_dumps
from kube.dumps.archives import MIB, Limits
from kube.errors import ConfigError, NotCaptured
from kube.objects import Ref
from tests.kube.capped import run_capped
from tests.kube.dumps.builders import as_bytes, listing, names, obj, save, tar

NODE = "./node-1-2026-03-01_09_00_00/rke2"
MAPS = {f"{n}.yaml": obj("ConfigMap", f"shop/map-{n:02}", data={"a": "b"}) for n in range(20)}


def texts(lines):
    return [line.text for line in lines]


def test_the_logs_collector(tmp_path):
    members = {
        "kubectl/pods": "NAMESPACE   NAME   READY\nshop   web   1/1\n",
        "kubectl/rancher-prov/clusters.fleet.cattle.io": listing(obj("Cluster", "shop/edge")),
        "kubectl/rancher-prov/machines.cluster.x-k8s.io": "error: no such resource type\n",
        "pod-manifests/etcd.yaml": obj("Pod", "kube-system/etcd"),
        "config.yaml": "{{ not: yaml",
        "podlogs/shop-web-1": "2026-03-01T08:59:00.123456789Z started\n",
        "podlogs/shop-web-1-previous": "panic: boom\n",
        "podlogs/shop-db-1": "Error from server (BadRequest): waiting to start\n",
        "podlogs/shop_api_1b4e/main/10.log": "2026-03-01T08:00:00Z stderr P a\n"
        "2026-03-01T08:00:00Z stderr F b\n",
        "podlogs/shop_api_1b4e/main/9.log": "2026-03-01T07:00:00Z stdout F before\n",
        "podlogs/k8s_main_old_shop_1b4e_0": '{"log":"docker\\n","time":"2026-03-01T06:00:00Z"}\n',
    }
    path = tar(tmp_path / "node.tar.gz", {f"{NODE}/{k}": v for k, v in members.items()})
    dump = open_dumps([path])
    assert dump.warnings == []
    assert dump.captured_at == datetime(2026, 3, 1, 8, 59, 0, 123456, tzinfo=UTC)
    assert names(dump.find("clusters.fleet.cattle.io")) == ["edge"]
    assert dump.logged_containers("shop") == [("api", "main"), ("old", "main"), ("web-1", "")]
    assert texts(dump.logs("shop", "web-1", "any")) == ["started"]
    assert texts(dump.logs("shop", "web-1", "any", previous=True)) == ["panic: boom"]
    assert texts(dump.logs("shop", "api", "main")) == ["ab"]
    assert texts(dump.logs("shop", "api", "main", previous=True)) == ["before"]
    assert texts(dump.logs("shop", "old", "main")) == ["docker"]
    with pytest.raises(NotCaptured):
        dump.logs("shop", "db-1", "main")
    with pytest.raises(NotCaptured):
        dump.find("pods")


@pytest.mark.parametrize("start", [b"\x81\xff", bytes(4096)], ids=len)
def test_stray_bytes_spoil_no_other_line_of_a_log(tmp_path, start):
    save(tmp_path / "podlogs" / "shop-web-1", start + "\nZoë failed\n".encode())
    assert texts(open_dumps([tmp_path]).logs("shop", "web-1", "any"))[-1] == "Zoë failed"


def test_of_a_long_log_the_end_is_kept(tmp_path):
    log = "".join(f"{n:0999}\n" for n in range(3000))
    path = tar(tmp_path / "a", {f"{NODE}/podlogs/shop-web": log})
    lines = texts(
        open_dumps([path], limits=Limits(file_bytes=MIB)).logs("shop", "web", "", tail=9999)
    )
    assert lines == log.splitlines()[-(MIB // 1000) :]


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_archives_are_known_by_content_also_from_a_pipe_or_in_a_folder(tmp_path, mode):
    path = tar(tmp_path / "evidence", MAPS, mode)
    reading, writing = os.pipe()
    os.write(writing, tar(tmp_path / "one", {"a.yaml": MAPS["0.yaml"]}, mode).read_bytes())
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        assert names(open_dumps(["-"], stdin=pipe).find("configmaps")) == ["map-00"]
    for source in (path, tmp_path):
        assert open_dumps([source]).find("configmaps") == list(MAPS.values())


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_a_cut_archive_gives_whole_objects_and_a_warning(tmp_path, mode):
    whole = tar(tmp_path / "a", MAPS, mode).read_bytes()
    counts = set()
    for size in range(1024, 20 * 1024, 256) if mode == "w" else range(300, len(whole), 7):
        dump = open_dumps(["-"], stdin=io.BytesIO(whole[:size]))
        found = dump.find("configmaps")
        assert found == list(MAPS.values())[: len(found)]
        assert "cut short" in dump.warnings[0]
        counts.add(len(found))
    assert len(counts) > 3


def test_damage_anywhere_gives_a_dump_or_a_clear_error(tmp_path):
    few = dict(list(MAPS.items())[:2])
    with zipfile.ZipFile(tmp_path / "zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in few.items():
            archive.writestr(name, as_bytes(content))
    paths = [tar(tmp_path / mode[2:].ljust(1, "t"), few, mode) for mode in ("w:", "w:gz", "w:xz")]
    chance, outcomes = random.Random(1), set()
    for whole in [path.read_bytes()[:3072] for path in [*paths, tmp_path / "zip"]] * 100:
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        try:
            open_dumps(["-"], stdin=io.BytesIO(damaged))
            outcomes.add("read")
        except ConfigError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_nothing_is_unpacked_and_no_link_is_followed(tmp_path):
    outside = save(tmp_path / "outside.yaml", obj("ConfigMap", "shop/outside"))
    folder = tmp_path / "dump"
    folder.mkdir()
    (folder / "link.yaml").symlink_to(outside)
    os.mkfifo(folder / "pipe.yaml")
    with tarfile.open(tar(folder / "a.tar", {"../0.yaml": MAPS["0.yaml"]}, "w"), "a") as archive:
        archive.add(folder / "link.yaml", "link.yaml")
    before = set(tmp_path.rglob("*"))
    assert names(open_dumps([folder]).find("configmaps")) == ["map-00"]
    assert set(tmp_path.rglob("*")) == before


def test_a_broken_file_is_a_warning_among_others_and_an_error_alone(tmp_path):
    save(tmp_path / "good.yaml", MAPS["0.yaml"])
    broken = save(tmp_path / "bro\x1bken.yaml", "a: 1\n\tb: 2")
    dump = open_dumps([tmp_path])
    assert dump.get(Ref("configmaps", "shop", "map-00"))
    assert "bro\ufffdken.yaml:2: this line is indented with a tab" in dump.warnings[0]
    with pytest.raises(ConfigError, match=r"ken\.yaml:2: "):
        open_dumps([broken])
    with pytest.raises(ConfigError, match=r"cannot read .*gone \(No such file"):
        open_dumps([tmp_path / "gone"])


@pytest.mark.parametrize("odd", [None, 3, "a", [], [None], {}, {"a": []}], ids=repr)
def test_wrongly_typed_fields_do_not_stop_the_rest(odd):
    pod = obj("Pod", "shop/web", {"a": "b"})
    documents = [odd, MAPS["0.yaml"], {"type": odd, "object": odd}]
    documents += [listing(pod) | {key: odd} for key in listing()]
    documents += [listing(pod | {key: odd}) for key in pod]
    documents += [
        listing(pod | {"metadata": pod["metadata"] | {key: odd}}) for key in pod["metadata"]
    ]
    stream = "\n---\n".join(map(json.dumps, documents)).encode()
    assert names(open_dumps(["-"], stdin=io.BytesIO(stream)).find("configmaps")) == ["map-00"]


@pytest.mark.parametrize(
    ("limits", "stated"),
    [
        (Limits(members=19), "19 files"),
        (Limits(file_bytes=50), "for one file"),
        (Limits(kept_bytes=500), "of objects and logs"),
        (Limits(unpacked_bytes=500), "unpacked"),
        (Limits(values=50), "50 lines and values"),
    ],
)
def test_each_limit_holds_for_archives_and_folders(tmp_path, limits, stated):
    for name, content in MAPS.items():
        save(tmp_path / "loose" / name, content)
    tar(save(tmp_path / "packed" / "a", ""), MAPS)
    for path in ("loose", "packed", "packed/a"):
        with pytest.raises(ConfigError, match=f"past the limit of .*{stated}"):
            open_dumps([tmp_path / path], limits=limits)


def test_huge_input_is_refused_within_capped_memory(tmp_path):
    def header(name, size, kind=tarfile.REGTYPE):
        info = tarfile.TarInfo(name)
        info.size, info.type = size, kind
        return gzip.compress(info.tobuf(tarfile.GNU_FORMAT))

    gigabyte = gzip.compress(b" " * MIB) * 1024
    files = {
        "member": (header("a.yaml", 1 << 30) + gigabyte, "256 MiB for one file"),
        "skipped": (header("core", 1 << 40) + gigabyte, "4,096 MiB unpacked"),
        "name": (header("a", 1 << 30, tarfile.GNUTYPE_LONGNAME) + gigabyte, "damaged"),
        "stream": (gigabyte, "256 MiB for one file"),
        "values": (gzip.compress(b"[" + b"{}," * 6_000_000, 1), "10,000,000 lines and values"),
        "deep": (b"items: " + b"[" * 1_000_000, "limit of 100 levels"),
    }
    paths = [save(tmp_path / name, content) for name, (content, _) in files.items()]
    errors = run_capped("from kube.dumps import open_dumps", "open_dumps([path])", paths)
    for error, (_, cause) in zip(errors, files.values(), strict=True):
        assert error.startswith("ConfigError")
        assert cause in error
