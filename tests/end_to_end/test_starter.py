"""The built-in model, which needs its two encoders from the Hub."""

import json
import os
import re
import subprocess

import pytest
from pretrained_models import hub_file
from support import CHINESE, ENGLISH, PROJECT, call, json_lines, read_rows, sentio, start

CHECKS = PROJECT / "tests/end_to_end/behaviour_checks.csv"
CORPUS = [*(PROJECT / "train_data").rglob("*.csv")]


@pytest.fixture(scope="session")
def downloaded():
    for encoder in ("FacebookAI/roberta-base", "google-bert/bert-base-chinese"):
        hub_file(encoder, "config.json")


def test_the_adapters_are_small_and_the_checks_are_not_in_the_corpus():
    assert 0 < sum(path.stat().st_size for path in (PROJECT / "train_data/starter").glob("*.safetensors")) < 5e6

    def texts(path):
        return {re.sub(r"\W", "", row["text"].lower()) for row in read_rows(path)} - {""}

    assert len(texts(CHECKS)) >= 200
    assert texts(CHECKS) & set().union(*map(texts, CORPUS)) == set()


def test_it_passes_the_behaviour_checks_whatever_the_batch(downloaded):
    rows = read_rows(CHECKS)
    answers = json_lines(sentio("predict", "starter", CHECKS, "--text-column", "text", "--json"))
    assert sum(one["label"] == row["label"] for one, row in zip(answers, rows, strict=True)) >= 0.9 * len(rows)
    alone = json_lines(sentio("predict", "starter", "--json", input=f"{rows[-1]['text']}\n\n{rows[0]['text']}\n"))
    assert [alone[0], alone[1]["label"], alone[2]] == [answers[-1], None, answers[0]]


def test_it_reads_reviews_of_one_word_or_emoji(downloaded):
    texts = {"positive": ["Good", "nice", "Best", "👍", "好"], "negative": ["worst", "Poor", "bad", "😡", "差"]}
    for label, of_label in texts.items():
        answers = json_lines(sentio("predict", "starter", "--json", *(f"--text={text}" for text in of_label)))
        assert {one["label"] for one in answers} == {label}


def test_it_is_served_when_the_user_has_no_model(downloaded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with start("serve", "--port", 0) as server:
        try:
            address = server.stdout.readline().split()[-1]
            body = json.dumps({"inputs": [["Not bad at all"], ["等了两个小时，还是凉的"]]})
            _, answer = call(address, "POST", "/predict", body, {"Content-Type": "application/json"})
        finally:
            server.terminate()
    assert [labels[0]["label"] for labels in json.loads(answer)] == ["positive", "negative"]


def test_a_folder_of_its_name_comes_first(sample_model, tmp_path):
    (tmp_path / "starter").symlink_to(sample_model)
    question = ("--text", "great food", "--json")
    assert (
        sentio("predict", "starter", *question, cwd=tmp_path).stdout
        == sentio("predict", sample_model, *question).stdout
    )


def test_fine_tuning_begins_with_what_it_knows_in_the_users_own_labels(downloaded, tmp_path):
    flags = ("--label-map", "positive=好评,negative=差评", "--max-steps", 1, "--frozen-layers", 12, "--json")
    done = sentio("train", "--train-data", CHINESE, "--encoder", "starter", *flags, cwd=tmp_path)
    report = json.loads(done.stdout)
    assert report["run"]["settings"]["encoder"] == "starter:zh"
    assert report["accuracy"] > 0.9
    mixed = sentio("train", "--train-data", CHINESE, ENGLISH, "--encoder", "starter", cwd=tmp_path, status=2)
    assert "are Chinese; train each language apart" in mixed.stderr


def test_the_script_knows_the_job_that_nobody_has_edited():
    checksum = subprocess.check_output("cksum", input=(PROJECT / "config.ini").read_bytes()).decode().strip()
    assert f"config_as_shipped='{checksum}'" in (PROJECT / "run").read_text()


def test_without_its_encoder_it_says_so(tmp_path):
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = sentio("predict", "starter", "--text", "good", env=offline, status=2)
    assert "starter needs FacebookAI/roberta-base" in done.stderr
