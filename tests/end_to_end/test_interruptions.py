"""Whatever cuts a command short, what it was replacing is afterwards the old thing or the new one, whole."""

import os
import random
import shutil
import subprocess
import time
import zipfile
from itertools import count
from pathlib import Path

import pytest
from support import ENGLISH, PROGRAM, missing, sentio, start

PAGE = os.sysconf("SC_PAGESIZE")
SMALL = ("--embedding-size", 4, "--diff", 4, "--epochs", 2, "--folds", 0, "--steps-per-checkpoint", 4, "--threads", 1)


def answer_of(model):
    return sentio("predict", model, "--text", "great food").stdout


def content_of(path):
    if path.suffix != ".xlsx":
        return path.read_bytes()
    with zipfile.ZipFile(path) as book:  # whose own bytes hold the time
        return [book.read(name) for name in book.namelist()]


class Command:
    """One of two versions of a command that writes into a folder, and how to tell which version stands there."""

    def __init__(self, kind, sources):
        self.verb, _, self.suffix = kind.partition(" ")
        self.data, self.models = sources

    def line(self, folder, version):
        job = ("--train-data", self.data, "--model-dir", folder / "model", *SMALL, "--min-count", 1 + version)
        if self.verb == "compress":
            return ("compress", self.models[version], "--out", folder / "model")
        if self.verb == "predict":
            return ("predict", self.models[version], ENGLISH, "--out", folder / f"out.{self.suffix}")
        return (self.verb, *job)

    def result(self, folder):
        if self.verb == "prepare":
            return content_of(folder / "model.work/prepared.npz")
        return content_of(folder / f"out.{self.suffix}") if self.suffix else answer_of(folder / "model")

    def both_results(self, folder):
        """Leaves version 0 in the folder."""
        results = {}
        for version in (1, 0):
            sentio(*self.line(folder, version))
            results[version] = self.result(folder)
        assert results[0] != results[1]
        return [results[0], results[1]]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    data = folder / "reviews.csv"
    data.write_text("".join(ENGLISH.read_text().splitlines(keepends=True)[:25]))
    for version in (0, 1):
        sentio("train", "--train-data", data, "--model-dir", folder / str(version), *SMALL, "--seed", version)
    return data, [folder / "0", folder / "1"]


def begin(line):
    """Gives the run once it has loaded its libraries."""
    run = start(*line)
    while run.poll() is None and not Path(f"/dev/shm/__KMP_REGISTERED_LIB_{run.pid}_{os.getuid()}").exists():
        time.sleep(0.0005)
    return run


@pytest.mark.parametrize(
    ("kind", "kills"),
    [
        ("prepare", 50),
        ("train", 60),
        ("compress", 45),
        ("predict csv", 15),
        ("predict xlsx", 15),
        ("predict parquet", 15),
    ],
)
def test_kills_at_random_moments(sources, tmp_path, kind, kills):
    chance = random.Random(kind)
    command = Command(kind, sources)
    results = command.both_results(tmp_path)
    standing, seconds = 0, 0.02
    while kills > 0:
        run = begin(command.line(tmp_path, 1 - standing))
        time.sleep(chance.uniform(0, seconds))
        run.kill()
        assert "damaged" not in run.communicate()[1]
        assert run.returncode in (0, -9)
        kills -= run.returncode == -9
        before, standing = standing, results.index(command.result(tmp_path))
        seconds *= 1.15 if standing == before else 0.6  # so that the moments span the work, on any machine
    sentio(*command.line(tmp_path, 1 - standing))
    assert command.result(tmp_path) == results[1 - standing]


@pytest.fixture
def small_disk(tmp_path):
    """A folder on a file system of 2 MiB, which lives as long as the process that holds its mount."""
    script = f"mount -t tmpfs -o size=2m none {tmp_path} && echo ready && exec cat"
    with subprocess.Popen(
        ["unshare", "-rm", "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        if not holder.stdout.readline():
            missing("the right to mount a tmpfs with `unshare -rm`")
        yield Path(f"/proc/{holder.pid}/root{tmp_path}")


@pytest.mark.parametrize(
    ("kind", "last_file"),
    [("prepare", "prepared.npz"), ("train", "state.json"), ("train", "report.html"), ("compress", "config.json")]
    + [(f"predict {suffix}", f"out.{suffix}") for suffix in ("csv", "xlsx", "parquet")],
)
def test_a_disk_that_fills_at_each_page(sources, small_disk, kind, last_file):
    command = Command(kind, sources)
    results = command.both_results(small_disk / "first")
    if last_file == "report.html":  # with its steps all taken, so that the checkpoints are not what fills the disk
        sentio(*command.line(small_disk / "other", 1))
        shutil.rmtree(small_disk / "first/model.work/checkpoints")
        shutil.copytree(small_disk / "other/model.work", small_disk / "first/model.work", dirs_exist_ok=True)
    errors = ""
    folder, filler = small_disk / "tried", small_disk / "filler"
    for pages in count():
        filler.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(small_disk / "first", folder)
        filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - pages * PAGE))
        done = subprocess.run([PROGRAM, *map(str, command.line(folder, 1))], capture_output=True, text=True)
        if done.returncode == 0:
            break
        assert done.returncode == 1 and "No space left" in done.stderr, done.stderr
        assert command.result(folder) in results
        errors += done.stderr.splitlines()[-1]
    assert last_file in errors
    assert command.result(folder) == results[1]


def test_the_empty_mark_that_openmp_leaves_on_a_full_disk_does_no_harm(sample_model):
    def leave_mark():
        Path(f"/dev/shm/__KMP_REGISTERED_LIB_{os.getpid()}_{os.getuid()}").touch()

    assert sentio("predict", sample_model, "--text", "great food", preexec_fn=leave_mark).stdout == answer_of(
        sample_model
    )
