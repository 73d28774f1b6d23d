"""Fine-tuning every layer, against PyTorch at its best. The two sides take turns, on the same texts."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from harness import PROJECT, ROUNDS, Bench, has_bf16, ratio_cell, run, second_epoch_speed, sentio, table, write_csv
from pretrained import DISTILBERT, MINI


@dataclass
class Case:
    encoder: str
    set: str
    batch: int
    length: int
    batches: int  # that are timed

    def title(self) -> str:
        return f"{self.encoder.split('/')[1]}, {self.set}, batch {self.batch}"


@dataclass
class Timing:
    speed: float  # texts per second
    megabytes: float


TARGETS = [
    Case(MINI, "sst2", 32, 128, 20),
    Case(DISTILBERT, "sst2", 32, 128, 8),
    Case("google-bert/bert-base-chinese", "waimai", 32, 128, 6),
]
UNTUNED = [Case("FacebookAI/roberta-base", "imdb", 8, 512, 3)]


def sample_file(bench: Bench) -> Path:
    return bench.scratch / "fine_tuning_sample.csv"


def time_peer(bench: Bench, case: Case, flags: list[str]) -> Timing:
    files = (bench.peers, bench.suite / case.set, sample_file(bench))
    sizes = (case.batch, case.length, case.batches)
    done = run(sys.executable, PROJECT / "bench/training_peer.py", *files, case.encoder, *sizes, *flags)
    return Timing(float(done.out.split()[-1]), done.megabytes)


def time_sentio(bench: Bench, case: Case) -> Timing:
    """The second epoch of the peer's sample, as the peer too is timed when warm."""
    folder = bench.scratch / "fine_tuning"
    valid = write_csv(bench.scratch / "fine_tuning_valid.csv", ("text", "label"), bench.rows(case.set, "valid")[:2])
    files = ("--train-data", sample_file(bench), "--valid-data", valid, "--model-dir", folder / "model")
    sizes = ("--batch-size", case.batch, "--sentence-size", case.length, "--long-text", "truncate")
    done = sentio("train", *files, "--encoder", case.encoder, *sizes, "--epochs", 2)
    speed = second_epoch_speed(folder / "model")
    shutil.rmtree(folder)
    return Timing(speed, done.megabytes)


def compare(bench: Bench, case: Case) -> tuple[float, list[str]]:
    """The median ratio, and a row of the table."""
    setups = [[], ["--bf16"]] if has_bf16() else [[]]
    if bench.compiles:
        setups += [[*flags, "--compile"] for flags in setups]
    best = setups[0]
    if len(setups) > 1:
        best = max(setups, key=lambda flags: time_peer(bench, case, flags).speed)
    theirs, ours = [], []
    for _ in range(ROUNDS):
        theirs.append(time_peer(bench, case, best))
        ours.append(time_sentio(bench, case))
    ratios = [one.speed / other.speed for one, other in zip(ours, theirs, strict=True)]
    speeds = [f"{median(one.speed for one in side):.3g}" for side in (ours, theirs)]
    memory = " / ".join(f"{max(one.megabytes for one in side):.0f}" for side in (ours, theirs))
    setup = ", ".join(flag.removeprefix("--") for flag in best) or "fp32"
    return median(ratios), [case.title(), *speeds, setup, ratio_cell(ratios), memory]


def measure(bench: Bench) -> str:
    ratios, rows = zip(*(compare(bench, case) for case in TARGETS + UNTUNED), strict=True)
    header = ["Case", "sentio, texts/s", "PyTorch, texts/s", "Its setup", "Ratio", "Peak MB, sentio / PyTorch"]
    mean = geometric_mean(ratios[: len(TARGETS)])
    return table(header, rows) + f"\nThe geometric mean of the first {len(TARGETS)} ratios is {mean:.2f}.\n"
