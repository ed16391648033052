"""The workflow's downloads, from a server on loopback."""

import gzip
import hashlib
import io
import json
import shutil
import socket
import subprocess
import sys
import zipfile

import pytest
import requests

from helpers.studies import Failed, Study
from helpers.tables import ROOT

DATA = b"a,b\n" + b"1,2\n" * 5000

PACKED = gzip.compress(DATA)

IMPATIENT = {"timeout_s": 0.3}

SHA = hashlib.sha256(DATA).hexdigest()


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Downloads(Study):
    """Of one dataset, whose job is planned again only if its keys change."""

    def __init__(self, folder, server):
        super().__init__(folder, datasets={}, mirrors=["mirror"])
        self.server = server
        self.waits = []

    def __call__(self, *paths, sha256=SHA, limits=IMPATIENT):
        urls = [path if "://" in path else self.server.url + path for path in paths]
        keys = {"urls": urls, "sha256": sha256, "label": "a", "positive": 1}
        config = self.config | {"datasets": {"d": keys}, "limits": limits}
        for folder in self.folder.glob("data/raw/d/*/"):
            shutil.rmtree(folder)
        if config != self.config:
            self.config = config
            self.job, *_ = self.plan()
        self.start(self.job)
        return (self.folder / self.job[-1]).read_bytes()


@pytest.fixture
def get(server, tmp_path, monkeypatch):
    get = Downloads(tmp_path, server)
    monkeypatch.setattr("time.sleep", get.waits.append)
    return get


def test_a_mirror_comes_before_the_network(get, server, tmp_path):
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror/d").write_bytes(DATA)
    assert (get("/d"), server.requests) == (DATA, [])
    (tmp_path / "mirror/d").write_bytes(DATA[:-4])
    server.routes["/d"] = [DATA]
    assert (get("/d"), server.requests) == (DATA, ["/d"])


def test_the_next_address_may_be_a_member_of_a_zip(get, server):
    server.routes["/all.zip"] = [zipped(d=DATA, other=b"x")]
    assert get("/d", "/all.zip#d") == DATA
    assert server.requests == ["/d", "/all.zip"]


@pytest.mark.parametrize(
    "fault",
    [503, 408, 429, ("cut", DATA), ("stall", DATA), ("silent", b""), ("drop", b"")],
    ids=range(7),
)
def test_a_passing_fault_is_retried(get, server, fault):
    server.routes["/d"] = [fault, DATA]
    assert get("/d", sha256=None) == DATA


@pytest.mark.parametrize(
    ("answer", "sha256", "cause", "attempts"),
    [
        (404, SHA, "HTTP 404", 1),
        (500, SHA, "HTTP 500", 3),
        (("cut", DATA), None, "stalled or was cut", 3),
        (("stall", DATA), None, "stalled or was cut", 3),
        (b"\n<!DOCTYPE html><p>Try later", None, "web page", 1),
        (b"", None, "empty", 1),
        (DATA + b"3,4\n", SHA, "SHA-256", 1),
        (("no length", DATA[:400]), SHA, "SHA-256", 1),
        (("gzip", PACKED[:-8]), None, "stalled or was cut", 3),
        (("no length", PACKED[:-8]), None, "gzip file is cut short", 1),
        ((503, "9999"), None, "HTTP 503", 3),
    ],
    ids=range(11),
)
def test_a_failure_leaves_no_file(get, server, tmp_path, answer, sha256, cause, attempts):
    server.routes["/d"] = [answer]
    with pytest.raises(Failed, match=cause):
        get("/d", sha256=sha256)
    assert len(server.requests) == attempts
    assert list(tmp_path.glob("data/raw/d/*/*")) == []


def test_a_body_that_travels_packed_is_unpacked_and_a_packed_file_is_not(get, server):
    server.routes = {"/d": [("gzip", PACKED)], "/d.gz": [PACKED]}
    assert (get("/d"), get("/d.gz", sha256=None)) == (DATA, PACKED)


def test_it_waits_as_long_as_the_server_asks(get, server):
    server.routes["/d"] = [(429, "7"), (503, "9999"), DATA]
    assert (get("/d"), get.waits) == (DATA, [7, 60])


def test_a_longer_timeout_lengthens_the_handshake(get, server, monkeypatch):
    allowed, real = [], requests.Session.get
    monkeypatch.setattr(
        requests.Session, "get", lambda *a, **o: allowed.append(o["timeout"]) or real(*a, **o)
    )
    server.routes["/d"] = [DATA]
    for limits in ({}, {"timeout_s": 90}):
        get("/d", limits=limits)
    assert allowed == [(4, 30), (90, 90)]


@pytest.mark.parametrize("password", ["hunter2", "hun@ter2", "hunter%402", "123hun"])
def test_a_password_is_never_printed(get, server, password):
    server.routes["/d"] = [("no length", DATA)]
    address = server.url.replace("//", f"//ann:{password}@")
    assert get(f"{address}/d") == DATA
    said = get.said
    with pytest.raises(Failed, match=r"ann:\*\*\*@127.*HTTP 404") as caught:
        get(f"{address}/absent")
    assert "ann:***@" in said
    assert "hun" not in said + str(caught.value)


def test_any_damage_to_a_zip_gives_the_file_or_the_plain_message(get, server):
    whole, messages = zipped(d=DATA), set()
    for k in range(len(whole)):
        server.routes["/z"] = [whole[:k] + bytes([whole[k] ^ 0xFF]) + whole[k + 1 :]]
        try:
            assert get("/z#d") == DATA
        except Failed as error:
            messages.add(str(error).splitlines()[1].split("#d: ")[1])
    assert messages == {"this is no sound zip file with a member d"}


def test_limits_and_bad_archives(get, server):
    server.routes = {"/d": [DATA], "/e": [("no length", DATA)], "/z": [zipped(d=DATA)]}
    for path, limits, cause in [
        ("/d", {"download_mb": 0.01}, "limits.download_mb"),
        ("/e", {"download_mb": 0.01}, "limits.download_mb"),
        ("/z#d", {"unpacked_mb": 0.01}, "limits.unpacked_mb"),
        ("/z#nope", {}, "member nope"),
        ("/d#d", {}, "no sound zip"),
    ]:
        with pytest.raises(Failed, match=cause):
            get(path, limits=limits)


def test_with_no_network_it_says_what_to_put_where(get):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(Failed, match="could not connect") as caught:
            get(f"http://127.0.0.1:{unheard.getsockname()[1]}/heart.dat")
    assert "mirror/heart.dat" in str(caught.value)


def test_an_address_that_was_passed_over_is_logged_without_its_password(get, server):
    server.routes["/d"] = [DATA]
    assert get(server.url.replace("//", "//me:secret@") + "/gone", "/d") == DATA
    [warning] = [line for line in get.said.splitlines() if line.startswith("Warning")]
    assert warning.endswith("/gone failed: HTTP 404.")
    assert "secret" not in warning


@pytest.mark.parametrize(("second", "status"), [(DATA, 0), (404, 1)], ids=["alive", "dead"])
def test_the_monthly_run_tries_an_address_that_no_run_reaches(server, tmp_path, second, status):
    server.routes |= {"/first": [DATA], "/second": [second]}
    urls = [f"{server.url}/first", f"{server.url}/second"]
    config = {"datasets": {"d": {"urls": urls, "sha256": SHA, "label": "a", "positive": 1}}}
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    command = [sys.executable, ROOT / ".ci/addresses.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, server.requests) == (status, ["/first", "/second"])
    assert f"{2 - status} of 2 addresses" in done.stdout
