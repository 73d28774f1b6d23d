"""What a person gets with no flags, through the program and the server."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from pretrained_models import hub_file
from support import ENGLISH, PROGRAM, call, json_lines, sentio, start, wait_until

MOST_MEGABYTES = 400
LONG_TEXTS = {"words": "the food was great but cold ", "marks": "!?", "chinese": "房间很干净，"}


def long_text(kind, size):
    return LONG_TEXTS[kind] * (size // len(LONG_TEXTS[kind].encode()))


def post(address, path, body):
    status, reply = call(address, "POST", path, json.dumps(body, ensure_ascii=False).encode())
    assert status == 200, reply
    return json.loads(reply)


@pytest.mark.parametrize("kind", LONG_TEXTS)
def test_a_review_of_a_mebibyte_takes_bounded_memory(sample_model, tmp_path, kind):
    (tmp_path / "long.txt").write_text(long_text(kind, 2**20))
    run = subprocess.Popen([PROGRAM, "predict", sample_model, tmp_path / "long.txt"], stdout=subprocess.PIPE)
    assert run.stdout.read().split()[0] in (b"positive", b"negative", b"neutral")
    run.stdout.close()
    _, run.returncode, usage = os.wait4(run.pid, 0)
    assert run.returncode == 0
    # A child starts with the peak of the process that made it.
    own_peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    assert usage.ru_maxrss <= max(MOST_MEGABYTES * 1000, own_peak)


@pytest.mark.parametrize("kind", LONG_TEXTS)
def test_the_largest_request_takes_bounded_memory(sample_model, kind):
    with start("serve", sample_model, "--port", 0) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert post(address, "/predict", {"inputs": long_text(kind, 2 * 2**20 - 100)})[0]["score"] > 0
            peak = int(Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0])
        finally:
            server.terminate()
    assert peak < MOST_MEGABYTES * 1000


def test_an_unreadable_text_is_said_to_be_so_everywhere(sample_model, serve):
    texts = "Great food!\nочень плохо\nужасный сервис\n"
    done = sentio("predict", sample_model, "--json", input=texts)
    answers = json_lines(done)
    assert [(one["label"], one.get("unreadable")) for one in answers] == [
        ("positive", None),
        (None, True),
        (None, True),
    ]
    assert sum(answers[1]["scores"].values()) == pytest.approx(1, abs=1e-5)
    assert "cannot read most" in done.stderr
    assert "positive 100.0%; 2 that the model cannot read" in done.stderr
    alone = sentio("predict", sample_model, "--text", "очень плохо")
    assert (alone.stdout, "cannot read" in alone.stderr) == ("\n", True)

    address = serve(sample_model)
    batch = post(address, "/predict", {"inputs": [["Great food!"], ["очень плохо"]]})
    assert [answer[0].get("unreadable") for answer in batch] == [None, True]


def test_an_english_encoder_gives_no_label_to_other_scripts():
    model = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    hub_file(model, "config.json")
    foreign = ["非常好吃", "不太高", "❤️", "очень плохо", "정말 맛있어요", "खाना बहुत अच्छा था"]
    readable = ["great ❤️", "The 麻婆豆腐 was really great", "The café was lovely"]
    answers = json_lines(sentio("predict", model, "--json", input="\n".join(foreign + readable)))
    assert [one["label"] for one in answers] == [None] * len(foreign) + ["POSITIVE"] * len(readable)


def test_raw_scores_are_honoured_on_both_routes(sample_model, serve):
    address = serve(sample_model)
    body = {"inputs": "Great food!", "raw_scores": True}
    assert post(address, "/", body) == [post(address, "/predict", body)]


def test_a_served_folder_that_moves_is_not_looked_for_on_the_hub(sample_model, tmp_path):
    shutil.copytree(sample_model, tmp_path / "private-name")
    command = [PROGRAM, "serve", "private-name", "--port", "0"]
    options = {"cwd": tmp_path, "env": os.environ | {"HF_HUB_OFFLINE": "1"}, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as server:
        try:
            address = server.stdout.readline().split()[-1]
            (tmp_path / "private-name").rename(tmp_path / "moved")
            problem = wait_until(lambda: json.loads(call(address, "GET", "/workbench/status")[1])["problem"])
            assert "holds no model" in problem
            assert post(address, "/predict", {"inputs": "Great food!"})[0]["label"] == "positive"
        finally:
            server.terminate()


def test_a_retrain_on_shuffled_labels_says_so_and_names_the_flag(tmp_path):
    lines = ENGLISH.read_text().splitlines()
    (tmp_path / "train.csv").write_text("\n".join(lines))
    sentio("train", "--train-data", "train.csv", cwd=tmp_path)
    live = (tmp_path / "model_data/train/model.safetensors").read_bytes()
    rows = [line.rpartition(",") for line in lines[1:]]
    labels = sorted((label for _, _, label in rows), reverse=True)
    order = sorted(range(len(rows)), key=lambda row: row * 7919 % 733)
    shuffled = [f"{rows[row][0]},{label}" for row, label in zip(order, labels, strict=True)]
    (tmp_path / "train.csv").write_text("\n".join([lines[0], *shuffled]))
    said = sentio("train", "--train-data", "train.csv", cwd=tmp_path).stdout
    assert said.startswith("This model has learnt nothing")
    assert said.endswith("sentio train --train-data train.csv --overwrite\n")
    assert (tmp_path / "model_data/train/model.safetensors").read_bytes() == live
