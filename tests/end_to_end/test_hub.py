"""Downloads, against a hub and a file host of our own on loopback."""

import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pretrained_models import tiny_model
from support import sentio

COMMIT = "c0ffee" * 6 + "c0de"
WEIGHTS = "model.safetensors"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        site, name = self.server, self.path.split("/")[-1]
        site.seen.append((self.command, self.path, self.headers))
        body = site.files.get(name)
        if self.path.startswith("/old/"):
            return self.answer(307, Location=self.path.replace("old", "org"))
        if body is None or "/org/tiny/" not in self.path:
            return self.answer(404)
        if name == WEIGHTS and site.file_host:
            linked = {"X_Linked_Etag": f'"{hashlib.sha256(body).hexdigest()}"', "X_Linked_Size": len(body)}
            return self.answer(302, Location=f"{site.file_host.url}/org/tiny/{name}", **linked)
        fault = site.faults.pop(0) if site.faults else None
        if fault == "busy":
            return self.answer(503)
        tag = hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest()
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        part = {"Content_Range": f"bytes {start}-{len(body) - 1}/{len(body)}"} if start else {}
        self.answer(206 if start else 200, ETag=f'W/"{tag}"', Content_Length=len(body) - start, **part)
        if self.command == "GET":
            sent = {"cut": body[start : start + 1000], "corrupt": body[start:-1] + b"?"}.get(fault, body[start:])
            self.wfile.write(sent)

    do_GET = do_HEAD

    def answer(self, status, **headers):
        self.send_response(status)
        for name, value in {"X_Repo_Commit": COMMIT, "Content_Length": 0, **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self, files, file_host=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.file_host, self.faults, self.seen = files, file_host, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """sentio hangs up on a reply that it cannot use."""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    tiny_model(folder, "distilbert")
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def hub(files):
    with Site(files) as file_host, Site(files, file_host) as site:
        yield site
        file_host.shutdown()
        site.shutdown()


@pytest.fixture
def predict(hub, tmp_path):
    def run(name="org/tiny", status=0, **variables):
        kept = {key: value for key, value in os.environ.items() if "HF_" not in key and "proxy" not in key.lower()}
        ours = {"HF_ENDPOINT": hub.url + "/", "HF_HOME": str(tmp_path / "home"), "HF_TOKEN": "secret"}
        return sentio("predict", name, "--text", "fine", status=status, env=kept | ours | variables, cwd=tmp_path)

    return run


def test_files_land_in_the_standard_cache_and_the_token_stays_with_the_hub(hub, predict, files, tmp_path):
    answer = predict("old/tiny").stdout
    folder = tmp_path / "home/hub/models--old--tiny"
    assert (folder / "refs/main").read_text() == COMMIT
    blob = folder / "blobs" / hashlib.sha256(files[WEIGHTS]).hexdigest()
    assert (folder / "snapshots" / COMMIT / WEIGHTS).resolve() == blob
    assert {headers["Authorization"] for _, _, headers in hub.seen} == {"Bearer secret"}
    assert [headers["Authorization"] for _, _, headers in hub.file_host.seen] == [None]

    hub.seen.clear()
    assert predict("old/tiny", HF_HUB_OFFLINE="ON").stdout == answer
    assert hub.seen == []
    hub.faults = ["busy"]
    assert "Using the cached" in predict("old/tiny").stderr


def test_a_download_retries_resumes_and_is_checked(hub, predict):
    hub.faults = ["busy", "busy"]
    hub.file_host.faults = ["cut", "busy", "cut", "no ranges", "corrupt"]
    assert "checksum is wrong" in predict().stderr
    ranges = [headers["Range"] for _, _, headers in hub.file_host.seen]
    assert ranges == [None, "bytes=1000-", "bytes=1000-", "bytes=2000-", None, None]


def test_a_file_that_stays_wrong_is_never_used(hub, predict, tmp_path):
    hub.file_host.faults = ["corrupt"] * 9
    assert "cannot download org/tiny/model.safetensors" in predict(status=1).stderr
    assert not list(tmp_path.glob(f"home/hub/*/snapshots/*/{WEIGHTS}"))


def test_a_proxy_is_used(hub, predict):
    hub.file_host = None
    predict(http_proxy=hub.url)
    assert all(path.startswith("http://") for _, path, _ in hub.seen)  # as only a proxy is asked


def test_a_wrong_name_is_explained_and_a_wrong_path_stays_at_home(hub, predict):
    assert "org/other is neither a folder nor a model" in predict("org/other", status=2).stderr
    assert "HF_HUB_OFFLINE is set" in predict(status=2, HF_HUB_OFFLINE="1").stderr
    hub.seen.clear()
    assert "holds no model" in predict("model_data/typo", status=2).stderr
    assert hub.seen == []
