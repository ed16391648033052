import hashlib
import io
import socket
import zipfile

import pytest

from calboost.errors import InputError
from calboost.steps import Job, download

DATA = b"a,b\n" + b"1,2\n" * 5000
SHA = hashlib.sha256(DATA).hexdigest()


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def get(server, tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)

    def get(*paths, sha256=SHA, **limits):
        urls = [path if "://" in path else server.url + path for path in paths]
        spec = {"remote": {"urls": urls, "sha256": sha256}, "mirrors": [str(tmp_path / "mirror")]}
        outputs = [tmp_path / "raw/d", tmp_path / "raw/d.sha256"]
        download.run(Job(spec | {"limits": {"timeout_s": 0.3} | limits}, [], outputs, 1))
        return outputs[0].read_bytes()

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
    "fault", [503, ("cut", DATA), ("stall", DATA), ("silent", b"")], ids=range(4)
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
    ],
    ids=range(8),
)
def test_a_failure_leaves_no_file(get, server, tmp_path, answer, sha256, cause, attempts):
    server.routes["/d"] = [answer]
    with pytest.raises(InputError, match=cause):
        get("/d", sha256=sha256)
    assert len(server.requests) == attempts
    assert list((tmp_path / "raw").iterdir()) == []


def test_limits_and_bad_archives(get, server):
    server.routes = {"/d": [DATA], "/e": [("no length", DATA)], "/z": [zipped(d=DATA)]}
    for path, limits, cause in [
        ("/d", {"download_mb": 0.01}, "limits.download_mb"),
        ("/e", {"download_mb": 0.01}, "limits.download_mb"),
        ("/z#d", {"unpacked_mb": 0.01}, "limits.unpacked_mb"),
        ("/z#nope", {}, "member nope"),
        ("/d#d", {}, "no sound zip"),
    ]:
        with pytest.raises(InputError, match=cause):
            get(path, **limits)


def test_with_no_network_it_says_what_to_put_where(get, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="could not connect") as caught:
            get(f"http://127.0.0.1:{unheard.getsockname()[1]}/heart.dat")
    assert str(tmp_path / "mirror/heart.dat") in str(caught.value)
    assert "study=offline" in str(caught.value)
