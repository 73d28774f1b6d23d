import json
import random
import resource
import signal
import time

import pytest
from support import CHINESE, ENGLISH, sentio, start


def job(folder, *more):
    data = ("--train-data", CHINESE, ENGLISH, "--model-dir", folder)
    return ("train", *data, "--epochs", 12, "--patience", 0, "--folds", 0, *more)


def outcome(folder):
    steps = [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]
    return (folder / "model.safetensors").read_bytes(), [(line["step"], line["train_loss"]) for line in steps]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken") / "model"
    sentio(*job(folder))
    return outcome(folder)


def wait_for(condition, run):
    while run.poll() is None and not condition():
        time.sleep(0.0002)


def test_killed_at_random_moments_it_ends_bit_for_bit(tmp_path, unbroken):
    chance = random.Random(1)
    folder = tmp_path / "model"
    saving = tmp_path / "model.work/checkpoints/.partial"
    killed_in_a_save = 0
    for attempt in range(16):
        run = start(*job(folder, "--steps-per-checkpoint", 7))
        run.stderr.readline()
        time.sleep(chance.uniform(0, 0.08))
        if attempt % 2:
            wait_for(lambda: not saving.exists(), run)
            wait_for(saving.exists, run)
        run.kill()
        assert "damaged" not in run.communicate()[1]
        killed_in_a_save += saving.exists()
    assert killed_in_a_save > 0
    sentio(*job(folder))
    assert outcome(folder) == unbroken


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_a_checkpoint(tmp_path, unbroken, stop):
    run = start(*job(tmp_path / "model"))
    next(line for line in run.stderr if line.startswith("epoch 1:"))
    run.send_signal(stop)
    assert "the same command resumes" in run.stderr.read()
    assert run.wait() == 128 + stop
    assert "Resuming from" in sentio(*job(tmp_path / "model")).stderr
    assert outcome(tmp_path / "model") == unbroken


@pytest.mark.parametrize("largest_file", [100, 400_000, 1_000_000])
def test_a_write_that_fails_keeps_the_last_good_model(tmp_path, unbroken, largest_file):
    folder = tmp_path / "model"
    sentio(*job(folder, "--epochs", 1, "--diff", 8))
    before = sentio("predict", folder, "--text", "great").stdout

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    assert "cannot write" in sentio(*job(folder), status=1, preexec_fn=fill_disk).stderr
    assert sentio("predict", folder, "--text", "great").stdout == before
    sentio(*job(folder))
    assert outcome(folder) == unbroken
