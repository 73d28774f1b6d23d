import http.client
import json
import os
import random
import resource
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from support import CHINESE, ENGLISH, PROGRAM, call, json_lines, need_module, read_rows, sentio, start, wait_until


def predict(address, text):
    status, body = call(address, "POST", "/predict", json.dumps({"inputs": text}))
    return status, json.loads(body)


def info(address):
    return json.loads(call(address, "GET", "/info")[1])


def connect(address):
    return socket.create_connection(("127.0.0.1", urlsplit(address).port))


@contextmanager
def steady_requests(address):
    """Gives the list of the statuses that a client gets meanwhile."""
    statuses, done = [], threading.Event()

    def ask():
        while not done.wait(0.002):
            statuses.append(predict(address, "great food")[0])

    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask)
        try:
            yield statuses
        finally:
            done.set()
        asking.result()


def test_scores_over_http_are_those_of_the_command_line(sample_model, serve):
    address = serve(sample_model)
    assert urlsplit(address).hostname == "127.0.0.1"
    for text in ("房间不太干净 but the staff were lovely 😊 " * 30, "so slow, " * 100_000):
        [expected] = json_lines(sentio("predict", sample_model, "--json", input=json.dumps({"text": text})))
        status, answers = predict(address, [["other"], [text]])
        assert status == 200
        assert {one["label"]: one["score"] for one in answers[1]} == pytest.approx(expected["scores"], abs=1e-5)


def test_the_inference_client_of_hugging_face(sample_model, serve):
    address = serve(sample_model, "--api-key", "s3cret")
    client = need_module("huggingface_hub").InferenceClient(address, token="s3cret")
    assert [one.label for one in client.text_classification("Terrible, a waste of money")] == ["negative", "positive"]
    [best] = client.text_classification("太好吃了，非常满意", top_k=1, function_to_apply="none")
    assert (best.label, best.score > 1) == ("positive", True)


def test_an_extractor_answers_alike_everywhere(extractor_model, serve):
    text = "😀 the wine list was great but the waiter was rude"
    line = json.loads(sentio("predict", extractor_model, "--json", "--text", text).stdout)
    assert [(one["target"], one["offset"], one["label"]) for one in line["targets"]][-2:] == [
        ("wine list", 6, "positive"),
        ("waiter", 34, "negative"),
    ]
    address = serve(extractor_model)
    assert predict(address, text) == (200, line)
    assert predict(address, [[text], [" "]])[1][1] == {"targets": []}
    entity = need_module("huggingface_hub").InferenceClient(address).token_classification(text)[-1]
    assert (text[entity.start : entity.end], entity.entity_group) == ("waiter", "negative")


def test_the_server_keeps_to_its_openapi_file(sample_model, serve, tmp_path):
    need_module("schemathesis")
    # A schema cannot say that a text must hold a word, or that only some models take a pair.
    (tmp_path / "schemathesis.toml").write_text(
        '[checks]\npositive_data_acceptance.expected-statuses = ["200", "400", "422"]\n'
    )
    address = serve(sample_model, "--api-key", "s3cret")
    command = [sys.executable, "-m", "schemathesis.cli", "run", address + "openapi.json", "--checks", "all"]
    command += ["--seed", "1", "--max-examples", "40", "--header", "Authorization: Bearer s3cret"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 7" in done.stdout or "Tested: 6" in done.stdout


def test_under_overload_some_get_429_and_the_rest_their_own_answers(sample_model, serve):
    address = serve(sample_model, "--max-concurrent-requests", 8)
    texts = [row["text"] * 20 for row in read_rows(ENGLISH)[:200]]
    expected = [predict(address, text)[1] for text in texts]
    clients = [http.client.HTTPConnection(urlsplit(address).netloc) for _ in texts]
    for client, text in zip(clients, texts, strict=True):
        body = json.dumps({"inputs": [[text]] * 4})
        client.request("POST", "/predict", body[:-1], {"Content-Length": len(body)})
    for client in clients:
        client.send(b"}")
    refused = 0
    for client, alone in zip(clients, expected, strict=True):
        response = client.getresponse()
        answer = json.load(response)
        refused += response.status == 429
        assert answer["error_type"] == "Overloaded" if response.status == 429 else answer == [alone] * 4
    assert 0 < refused < len(texts)
    metrics = call(address, "GET", "/metrics")[1].decode()
    assert f'te_request_failure{{err="overloaded"}} {refused}\n' in metrics
    assert f'te_request_success{{method="batch"}} {len(texts) - refused}\n' in metrics
    assert f"te_request_duration_count {2 * len(texts) - refused}\n" in metrics


def test_a_new_model_is_picked_up_and_a_broken_one_is_not(sample_model, serve, tmp_path):
    folder = shutil.copytree(sample_model, tmp_path / "model")
    address = serve(folder)
    with steady_requests(address) as statuses:
        renamed = ("--label-map", "positive=好", "--overwrite")
        sentio("train", "--train-data", CHINESE, "--model-dir", folder, *renamed, "--folds", 0)
        wait_until(lambda: "好" in info(address)["model_type"]["classifier"]["label2id"])
        answer = predict(address, "非常满意")
        (folder / "model.safetensors").write_bytes(b"half a file")
        wait_until(lambda: b"damaged" in call(address, "GET", "/workbench/status")[1])
        assert predict(address, "非常满意") == answer
    assert set(statuses) == {200}
    assert info(address)["model_version"] == 2


def test_sigterm_finishes_the_requests_in_flight_and_logs_no_text(sample_model):
    server = start("serve", sample_model, "--port", 0)
    address = server.stdout.readline().split()[-1]
    assert call(address, "POST", "/workbench/table?name=a.csv", "my secret,other\n1,a secret review\n")[0] == 200
    idle, half_sent, busy = (http.client.HTTPConnection(urlsplit(address).netloc) for _ in range(3))
    idle.connect()
    body = json.dumps({"inputs": "a secret review " * 100_000})
    half_sent.request("POST", "/predict", body[:10], {"Content-Length": len(body)})
    busy.request("POST", "/predict", body)
    server.terminate()
    assert busy.getresponse().status == 200
    assert idle.sock.recv(1) == b""
    half_sent.send(body[10:].encode())
    assert half_sent.getresponse().status == 200
    assert "secret" not in "".join(server.communicate(timeout=10))
    assert server.returncode == 0


def test_any_address_but_loopback_needs_a_key(sample_model):
    assert "needs an API key" in sentio("serve", sample_model, "--host", "0.0.0.0", status=2).stderr


def test_bad_clients_are_refused_and_hold_nobody_up(sample_model):
    with subprocess.Popen(
        [PROGRAM, "serve", sample_model, "--port", "0"],
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "SENTIO_API_KEY": "k"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200)),
    ) as server:
        try:
            address, key = server.stdout.readline().split()[-1], {"Authorization": "Bearer k"}
            silent = [connect(address) for _ in range(400)]  # more than it has descriptors for
            silent[-1].sendall(b"POST /predict HTTP/1.1\r\nAuthorization: Bearer k\r\nContent-Length: 99\r\n\r\n{")
            silent[-2].sendall(b"\x00 nonsense\r\n\r\n")
            assert silent[-2].recv(12) == b"HTTP/1.1 400"
            assert call(address, "POST", "/predict", "x" * 5_000_000, key)[0] == 413
            assert call(address, "POST", "/predict", iter([b"x" * 500_000] * 10), key)[0] == 413
            assert call(address, "POST", "/predict", "{", key)[0] == 400
            assert call(address, "POST", "/predict", '{"inputs": "fine"}')[0] == 401
            assert call(address, "GET", "/health", headers={"Host": "example.com"})[0] == 403
            assert call(address, "HEAD", "/") == (200, b"")
            assert call(address, "GET", "/health") == (200, b"")
        finally:
            server.kill()


def test_under_stress_from_every_side_each_answer_is_right(sample_model, serve, tmp_path):
    """LibTorch and OpenMP are not built for the thread sanitizer, so races are sought by their effects."""
    folder = shutil.copytree(sample_model, tmp_path / "model")
    address = serve(folder)
    texts = [row["text"] for row in read_rows(ENGLISH)[:8] + read_rows(CHINESE)[:8]]
    requests = [("/predict", json.dumps({"inputs": text})) for text in [*texts, texts[0] * 3000]]
    requests += [("/", json.dumps({"inputs": [[text]] * 9})) for text in texts[:4]]
    for path in ("/workbench/analyse", "/workbench/attention"):
        requests += [(path, json.dumps({"text": text, "explain": True})) for text in texts[6:10]]
    requests += [("/workbench/table?name=a.csv", ENGLISH.read_bytes()), ("/predict", "{")]
    expected = [call(address, "POST", *request) for request in requests]

    def client(seed):
        chance = random.Random(seed)
        while info(address)["model_version"] < 8:
            index = chance.randrange(len(requests))
            if chance.random() < 0.15:  # it leaves before the answer
                connection = http.client.HTTPConnection(urlsplit(address).netloc)
                connection.request("POST", *requests[index])
                connection.close()
            assert call(address, "POST", *requests[index]) == expected[index]
            assert call(address, "GET", "/metrics")[0] == 200

    with ThreadPoolExecutor(12) as pool:
        clients = [pool.submit(client, seed) for seed in range(12)]
        for version in range(1, 8):
            (folder / "config.json").touch()
            wait_until(lambda version=version: info(address)["model_version"] > version)
        for one in clients:
            one.result()
