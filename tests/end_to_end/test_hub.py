"""Downloads, against a hub and a file host of our own on loopback."""

import contextlib
import ctypes
import hashlib
import json
import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pretrained_models import tiny_model
from support import need_module, sentio

COMMIT = "c0ffee" * 6 + "c0de"
OLD_COMMIT = "01d0" * 10
WEIGHTS = "model.safetensors"
SETTINGS = "tokenizer_config.json"
CACHED = "home/hub/models--org--tiny"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        site, name = self.server, self.path.split("/")[-1]
        site.seen.append((self.command, self.path, self.headers))
        is_old = self.path.split("/")[-2] in ("refs%2Fpr%2F1", OLD_COMMIT)
        self.commit = OLD_COMMIT if is_old else site.commit
        body = site.files.get(name)
        if reply := site.intercept(self.command, self.path):
            return self.answer(reply[0], **reply[1])
        if self.path.startswith("/old/"):
            return self.answer(307, Location=self.path.replace("old", "org"))
        if "/org/tiny/" not in self.path:
            return self.answer(404, X_Error_Code="RepoNotFound", X_Repo_Commit=None)
        if body is None:
            return self.answer(404, X_Error_Code="EntryNotFound")
        if name == WEIGHTS and site.file_host:
            linked = {"X_Linked_Etag": f'"{hashlib.sha256(body).hexdigest()}"', "X_Linked_Size": len(body)}
            return self.answer(302, Location=f"{site.file_host.url}/org/tiny/{name}", **linked)
        fault = site.faults.pop(0) if site.faults else None
        if fault == "busy":
            return self.answer(503)
        tag = hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest()
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        part = {"Content_Range": f"bytes {start}-{len(body) - 1}/{len(body)}"} if start else {}
        length = None if self.command == "HEAD" and site.hides_lengths else len(body) - start
        self.answer(206 if start else 200, ETag=f'W/"{tag}"', Content_Length=length, **part)
        if self.command == "GET":
            sent = {"cut": body[start : start + 1000], "corrupt": body[start:-1] + b"?"}.get(fault, body[start:])
            self.wfile.write(sent)

    do_GET = do_HEAD

    def answer(self, status, **headers):
        self.send_response(status)
        for name, value in {"X_Repo_Commit": self.commit, "Content_Length": 0, **headers}.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    request_queue_size = 64
    commit = COMMIT
    hides_lengths = False

    def __init__(self, files, file_host=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.file_host, self.faults, self.seen = dict(files), file_host, [], []
        self.intercept = lambda method, path: None  # or a status and headers to answer with
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """sentio hangs up on a reply that it cannot use."""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    tiny_model(folder, "distilbert")
    # A cased model, which only tokenizer_config.json shows to be so.
    settings = json.loads((folder / SETTINGS).read_text())
    (folder / SETTINGS).write_text(json.dumps(settings | {"do_lower_case": False}))
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def hub(files):
    with Site(files) as file_host, Site(files, file_host) as site:
        yield site
        file_host.shutdown()
        site.shutdown()


@pytest.fixture
def predict(hub, tmp_path):
    def run(name="org/tiny", status=0, preexec_fn=None, **variables):
        kept = {key: value for key, value in os.environ.items() if "HF_" not in key and "proxy" not in key.lower()}
        ours = {"HF_ENDPOINT": hub.url + "/", "HF_HOME": str(tmp_path / "home"), "HF_TOKEN": "secret"}
        options = {"env": kept | ours | variables, "cwd": tmp_path, "preexec_fn": preexec_fn}
        return sentio("predict", name, "--json", "--text", "Fine", status=status, **options)

    return run


@pytest.fixture(scope="module")
def right_answer(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    for name, content in files.items():
        (folder / name).write_bytes(content)
    answer = sentio("predict", folder, "--json", "--text", "Fine").stdout
    (folder / SETTINGS).unlink()
    assert sentio("predict", folder, "--json", "--text", "Fine").stdout != answer
    return answer


def markers(tmp_path):
    return {path.name for path in (tmp_path / CACHED).glob(".no_exist/*/*")}


def obey_file_modes():
    """Takes away root's right to write anywhere: PR_CAPBSET_DROP of CAP_DAC_OVERRIDE."""
    ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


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


@pytest.mark.parametrize("headers", [{}, {"X_Error_Code": "EntryNotFound", "X_Repo_Commit": None}])
def test_a_stray_404_is_reported_and_not_remembered(hub, predict, right_answer, tmp_path, headers):
    hub.intercept = lambda _, path: path.endswith(SETTINGS) and (404, headers)
    assert f"gave no org/tiny/{SETTINGS}" in predict().stderr
    assert markers(tmp_path) == {"added_tokens.json", "bpe.codes"}
    hub.intercept = lambda *_: None
    assert predict().stdout == right_answer


def test_a_wrong_marker_of_an_earlier_release_is_mended(predict, right_answer, tmp_path):
    marker = tmp_path / CACHED / ".no_exist" / COMMIT / SETTINGS
    marker.parent.mkdir(parents=True)
    marker.touch()
    assert predict().stdout == right_answer
    assert not marker.exists()


def test_offline_a_file_that_was_never_downloaded_is_not_taken_for_absent(hub, predict, right_answer, tmp_path):
    predict()
    snapshot = tmp_path / CACHED / "snapshots" / COMMIT
    shutil.rmtree(tmp_path / CACHED / ".no_exist")
    done = predict(HF_HUB_OFFLINE="1")
    assert done.stdout == right_answer
    assert "never downloaded" not in done.stderr
    for name in (WEIGHTS, SETTINGS):
        (snapshot / name).unlink()
        assert f"{name} was never downloaded" in predict(status=2, HF_HUB_OFFLINE="1").stderr
    hub.faults = ["busy"]  # for the first request only, so the rest is worth asking for
    assert predict().stdout == right_answer


def test_offline_the_older_files_serve_with_a_warning(hub, predict, right_answer, tmp_path):
    vocabulary = json.loads(hub.files.pop("tokenizer.json"))["model"]["vocab"]
    hub.files["vocab.txt"] = "\n".join(sorted(vocabulary, key=vocabulary.get)).encode()
    predict()
    assert "never downloaded" not in predict(HF_HUB_OFFLINE="1").stderr
    shutil.rmtree(tmp_path / CACHED / ".no_exist")
    done = predict(HF_HUB_OFFLINE="1")
    assert done.stdout == right_answer
    assert done.stderr.count("added_tokens.json was never downloaded") == 1


def test_a_cache_that_python_filled_works_offline(hub, predict, right_answer, tmp_path):
    download = need_module("huggingface_hub").hf_hub_download
    for name in hub.files:
        download("org/tiny", name, endpoint=hub.url, cache_dir=tmp_path / "home/hub", token=False)
    assert predict(HF_HUB_OFFLINE="1").stdout == right_answer


def test_processes_can_start_together_on_a_cold_cache(hub, predict, right_answer):
    count = 8
    together = threading.Barrier(count)

    def release_together(method, path):
        if method == "HEAD" and path.endswith("bpe.codes"):
            with contextlib.suppress(threading.BrokenBarrierError):
                together.wait(20)

    hub.intercept = release_together
    with ThreadPoolExecutor(count) as pool:
        assert list(pool.map(lambda _: predict().stdout, range(count))) == [right_answer] * count
    assert len(hub.file_host.seen) == 1


def test_a_read_only_cache_is_used(hub, predict, right_answer, tmp_path):
    predict()
    for name in (".no_exist", "refs"):
        shutil.copytree(tmp_path / CACHED / name, tmp_path / name)
        shutil.rmtree(tmp_path / CACHED / name)

    def predict_read_only():
        folders = [path for path in (tmp_path / "home").rglob("*") if path.is_dir()]
        for folder in folders:
            folder.chmod(0o555)
        try:
            return predict(preexec_fn=obey_file_modes)
        finally:
            for folder in folders:
                folder.chmod(0o755)

    assert predict_read_only().stdout == right_answer
    assert not (tmp_path / CACHED / "refs").exists()
    shutil.copytree(tmp_path / "refs", tmp_path / CACHED / "refs")
    hub.commit = "beef" * 10
    done = predict_read_only()
    assert done.stdout == right_answer
    assert "a newer version cannot be written" in done.stderr


def test_a_size_may_come_from_the_get_alone(hub, predict, right_answer):
    hub.file_host = None
    hub.hides_lengths = True
    cut = []

    def cut_the_weights_once(method, path):
        if method == "GET" and path.endswith(WEIGHTS) and not cut:
            cut.append(path)
            hub.faults = ["cut"]

    hub.intercept = cut_the_weights_once
    assert predict().stdout == right_answer
    assert hub.seen[-1][2]["Range"] == "bytes=1000-"


def test_a_redirect_that_describes_the_file_ends_the_asking(hub, predict, right_answer, files):
    hub.file_host = None
    linked = {"X_Linked_Etag": hashlib.sha256(files[WEIGHTS]).hexdigest(), "Location": f"/store/org/tiny/{WEIGHTS}"}
    hub.intercept = lambda _, path: path.endswith(f"main/{WEIGHTS}") and (302, linked)
    assert predict().stdout == right_answer
    assert [method for method, path, _ in hub.seen if path.startswith("/store")] == ["GET"]


@pytest.mark.parametrize(
    ("method", "headers"),
    [
        ("HEAD", lambda: {"Retry-After": 4}),
        ("HEAD", lambda: {"Retry-After": formatdate(time.time() + 5, usegmt=True)}),
        ("GET", lambda: {"RateLimit": '"resolvers";r=0;t=4'}),
    ],
)
def test_a_rate_limit_is_waited_out(hub, predict, right_answer, method, headers):
    times = []

    def limit(asked, _):
        if asked == method:
            times.append(time.monotonic())
            return len(times) == 1 and (429, headers())

    hub.intercept = limit
    assert predict().stdout == right_answer
    assert times[1] - times[0] > 3.9


def test_the_hubs_reasons_are_passed_on(hub, predict):
    hub.intercept = lambda *_: (403, {"X_Error_Code": "GatedRepo", "X_Error_Message": "Ask the authors"})
    said = predict(status=2).stderr
    assert "org/tiny is gated (status 403: Ask the authors)" in said
    assert "check the name" not in said
    hub.intercept = lambda *_: (404, {"X_Error_Code": "RevisionNotFound"})
    assert "org/tiny has no branch, tag or commit v9" in predict("org/tiny@v9", status=2).stderr
    hub.intercept = lambda *_: (429, {"Retry-After": 86400})
    assert "a wait of 86400 s" in predict(status=1).stderr


def test_the_variables_of_pythons_tools_are_read(hub, predict, tmp_path):
    (tmp_path / "user").mkdir()
    (tmp_path / "user/key").write_text("from-a-file\n")
    variables = {"HOME": str(tmp_path / "user"), "HF_HOME": "~/hf", "HF_TOKEN": "", "HF_TOKEN_PATH": "~/key"}
    assert "TRANSFORMERS_OFFLINE is set" in predict(status=2, TRANSFORMERS_OFFLINE="1", **variables).stderr
    assert hub.seen == []
    predict(**variables)
    assert (tmp_path / "user/hf/hub/models--org--tiny/refs/main").exists()
    assert not (tmp_path / "~").exists()
    assert {headers["Authorization"] for _, _, headers in hub.seen} == {"Bearer from-a-file"}


@pytest.mark.parametrize(("revision", "references"), [("refs/pr/1", ["refs/pr/1"]), (OLD_COMMIT, [])])
def test_a_revision_can_be_pinned(hub, predict, right_answer, tmp_path, revision, references):
    assert predict(f"org/tiny@{revision}").stdout == right_answer
    assert [path.name for path in (tmp_path / CACHED / "snapshots").iterdir()] == [OLD_COMMIT]
    refs = tmp_path / CACHED / "refs"
    assert [str(path.relative_to(refs)) for path in refs.rglob("*") if path.is_file()] == references
    assert predict(f"org/tiny@{revision}", HF_HUB_OFFLINE="1").stdout == right_answer
    hub.seen.clear()
    for name in ("org/tiny@", "org/tiny@../main", "org/tiny@a b"):
        assert "holds no model" in predict(name, status=2).stderr
    assert hub.seen == []
