"""Training on several ranks, with sentio-mpi."""

import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import (
    CHINESE,
    ENGLISH,
    PROGRAM,
    PROJECT,
    build_setting,
    json_lines,
    missing,
    need_module,
    sentio,
    wait_until,
)

RANKS_PROGRAM = Path(PROGRAM).with_name("sentio-mpi")
ENCODER = PROJECT / "tests/stored/format-1/encoder"


def mpirun(ranks, arguments, *options, prefix=()):
    if not RANKS_PROGRAM.exists():
        missing("a build with MPI")
    command = [*prefix, build_setting("MPIEXEC_EXECUTABLE"), *options, "-n", ranks, RANKS_PROGRAM, *arguments]
    return subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(run, status=0):
    try:
        out, log = run.communicate(timeout=120)
    finally:
        run.kill()
    assert run.returncode == status, log
    return out, log


def job(folder, *more):
    return ("train", "--train-data", CHINESE, ENGLISH, "--model-dir", folder, "--folds", 0, "--threads", 1, *more)


def check_alike(folder, other):
    load = need_module("safetensors.numpy").load_file
    ours, theirs = (load(one / "model.safetensors") for one in (folder, other))
    # The keys' bias has no gradient but rounding, which Adam then follows.
    assert max(abs(ours[name] - theirs[name]).max() for name in ours if "bias" not in name) < 2e-3
    losses = [[json.loads(line)["train_loss"] for line in (one / "metrics.jsonl").open()] for one in (folder, other)]
    assert losses[0] == pytest.approx(losses[1], abs=2e-5)


@pytest.mark.parametrize(
    ("ranks", "flags"),
    [(2, ("--epochs", 1)), (2, ("--encoder", ENCODER, "--max-steps", 30)), (3, ("--batch-size", 2, "--max-steps", 20))],
)
def test_ranks_match_one_process(tmp_path, ranks, flags):
    alone = sentio(*job(tmp_path / "alone", *flags, "--json"))
    out, log = finish(mpirun(ranks, job(tmp_path / "team", *flags, "--json")))
    check_alike(tmp_path / "team", tmp_path / "alone")
    assert json.loads(out)["accuracy"] == json_lines(alone)[0]["accuracy"]
    sent = int(log.split("sent about ")[1].split()[0])
    assert 0 < sent < (tmp_path / "team/model.safetensors").stat().st_size
    assert "already trained" in finish(mpirun(ranks, job(tmp_path / "team", *flags)))[1]


def ranks_of(folder):
    found = subprocess.run(["pgrep", "-f", f"^{RANKS_PROGRAM} .*{folder}"], capture_output=True, text=True)
    return list(map(int, found.stdout.split()))


@pytest.mark.parametrize(
    ("stop", "before", "after"), [(signal.SIGKILL, 2, 1), (signal.SIGTERM, 2, 2), (signal.SIGKILL, 1, 2)]
)
def test_a_stopped_rank_ends_the_job_and_any_number_resume_it(tmp_path, stop, before, after):
    flags = (
        "--preset",
        "article",
        "--epochs",
        2,
        "--num-layers",
        2,
        "--steps-per-checkpoint",
        5,
        "--learning-rate",
        1e-4,
    )
    folder = tmp_path / "team"
    run = mpirun(before, job(folder, *flags))
    wait_until(lambda: list(folder.with_suffix(".work").glob("checkpoints/step-*")))
    os.kill(ranks_of(folder)[-1], stop)
    stopped = time.monotonic()
    run.communicate(timeout=60)
    assert run.returncode != 0 and time.monotonic() - stopped < 10
    wait_until(lambda: not ranks_of(folder))
    assert "Resuming from" in finish(mpirun(after, job(folder, *flags)))[1]
    sentio(*job(tmp_path / "alone", *flags))
    check_alike(folder, tmp_path / "alone")


def test_bad_input_ends_every_rank(tmp_path):
    assert "no such file" in finish(mpirun(2, ("train", "--train-data", tmp_path / "absent.csv")), status=2)[1]
    other_data = ("train", "--train-data", ENGLISH, "--model-dir", tmp_path / "second")
    log = finish(mpirun(1, (*job(tmp_path / "first"), ":", "-n", 1, RANKS_PROGRAM, *other_data)), status=2)[1]
    assert "give every machine the same job and files" in log


@pytest.fixture
def two_hosts():
    """The names of two network namespaces, with a link between them."""
    names = [f"sentio-{os.getpid()}-{side}" for side in "ab"]
    steps = [f"netns add {name}" for name in names]
    steps.append(f"link add wire netns {names[0]} type veth peer name wire netns {names[1]}")
    for number, name in enumerate(names, 1):
        steps += [
            f"-n {name} addr add 10.77.0.{number}/24 dev wire",
            f"-n {name} link set wire up",
            f"-n {name} link set lo up",
        ]
    try:
        if subprocess.run(" && ".join(f"ip {step}" for step in steps), shell=True).returncode != 0:
            missing("the right to make network namespaces")
        for name in names:
            wait_until(
                lambda name=name: b"state UP" in subprocess.check_output(["ip", "-n", name, "link", "show", "wire"])
            )
        yield names
    finally:
        subprocess.run("; ".join(f"ip netns delete {name}" for name in names), shell=True)


def test_ranks_on_two_hosts(two_hosts, tmp_path):
    launcher = tmp_path / "enter"  # in place of ssh. A host of its own has its own name and its own shared memory.
    launcher.write_text(
        f'#!/bin/sh\nname={two_hosts[0]}; [ "$1" = 10.77.0.2 ] && name={two_hosts[1]}\nshift\n'
        'exec ip netns exec $name unshare --uts --ipc sh -c "hostname $name; exec $*"\n'
    )
    launcher.chmod(0o755)
    options = shlex.split("-launcher rsh -hosts 10.77.0.1,10.77.0.2 -iface wire -genv UCX_TLS tcp,self")
    inside = ("ip", "netns", "exec")
    log = finish(
        mpirun(
            2,
            job(tmp_path / "team", "--epochs", 1),
            *options,
            "-launcher-exec",
            launcher,
            prefix=(*inside, two_hosts[0]),
        )
    )[1]
    sentio(*job(tmp_path / "alone", "--epochs", 1))
    check_alike(tmp_path / "team", tmp_path / "alone")
    on_wire = int(subprocess.check_output([*inside, two_hosts[1], "cat", "/sys/class/net/wire/statistics/tx_bytes"]))
    steps = json.loads((tmp_path / "team/metrics.jsonl").read_text().splitlines()[-1])["step"]
    assert on_wire / steps == pytest.approx(int(log.split("sent about ")[1].split()[0]), rel=0.15)


def test_shards_make_up_the_whole_file_in_order(sample_model):
    whole = sentio("predict", sample_model, ENGLISH, "--json").stdout
    shards = [sentio("predict", sample_model, ENGLISH, "--json", "--shard", f"{k}/3").stdout for k in (1, 2)]
    shards.append(sentio("predict", sample_model, "--json", "--shard", "3/3", input=ENGLISH.read_text()).stdout)
    assert "".join(shards) == whole
    assert max(map(len, shards)) < 0.35 * len(whole)
    for bad in ("0/3", "4/3", "1", "1/2x"):
        assert "must be K/N" in sentio("predict", sample_model, ENGLISH, "--shard", bad, status=2).stderr
