"""What the parts of the benchmark share: the data, running a program, and tables."""

import csv
import json
import lzma
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

PROJECT = Path(__file__).resolve().parents[1]
SENTIO = PROJECT / "build/sentio"
PROBES = PROJECT / "build/bench"
SETS = ("sst2", "waimai", "chnsenticorp", "weibo_emotion", "shopping", "imdb")
THREADS = int(os.environ.get("THREADS", "2"))
ROUNDS = 3  # the sides of a comparison take turns, so that a noisy spell falls on both
csv.field_size_limit(1 << 24)


@dataclass
class Run:
    out: str
    log: str
    seconds: float
    megabytes: float  # peak resident memory

    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.out.splitlines()]


def run(*command: object) -> Run:
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 124):  # 124: `timeout` ended it, as asked
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Run(done.stdout, done.stderr, seconds, int(done.stderr.split()[-1]) / 1024)


def sentio(*arguments: object) -> Run:
    return run(SENTIO, *arguments, "--threads", THREADS)


def second_epoch_speed(model: Path) -> float:
    """In texts per second, of a run of two epochs."""
    lines = [json.loads(line) for line in (model / "metrics.jsonl").read_text().splitlines()]
    timed = [line for line in lines if line["epoch"] > 1]
    seconds: float = sum(line["texts"] / line["texts_per_second"] for line in timed)
    return int(sum(line["texts"] for line in timed)) / seconds


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)
    return path


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["-"] * len(header), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def ratio_cell(ratios: Sequence[float]) -> str:
    """The median of the rounds, and their range."""
    return f"**{median(ratios):.2f}×** ({min(ratios):.2f} to {max(ratios):.2f})"


def has_bf16() -> bool:
    """Elsewhere PyTorch emulates it, which is slower than fp32."""
    return "bf16" in Path("/proc/cpuinfo").read_text()


@dataclass
class Bench:
    suite: Path
    peers: Path
    scratch: Path
    compiles: bool  # whether a peer may use torch.compile

    def file(self, name: str, split: str) -> Path:
        plain = self.scratch / f"{name}_{split}.csv"
        if not plain.exists():
            folder = self.suite / name if name in SETS else self.suite.parent / "targeted" / name
            plain.write_bytes(lzma.decompress((folder / f"{split}.csv.xz").read_bytes()))
        return plain

    def rows(self, name: str, split: str) -> list[tuple[str, str]]:
        with self.file(name, split).open(encoding="utf-8", newline="") as file:
            return [(row["text"], row["label"]) for row in csv.DictReader(file)]

    def data_flags(self, name: str) -> list[object]:
        return ["--train-data", self.file(name, "train"), "--valid-data", self.file(name, "valid")]

    def folder(self, *words: object) -> Path:
        return self.scratch / "_".join(map(str, words)).replace("/", "_")

    def train(self, name: str, *flags: object) -> tuple[Path, Run]:
        """A model of the set, which is trained only once for the same flags."""
        folder = self.folder(name, *flags)
        return folder, sentio("train", *self.data_flags(name), "--model-dir", folder, *flags)

    def default_model(self, name: str) -> Path:
        return self.train(name, "--seed", 1)[0]

    def evaluate(self, model: Path, name: str, split: str) -> Any:
        return sentio("evaluate", model, self.file(name, split), "--json").json_lines()[0]

    def peer(self, script: str, name: str, *flags: object) -> tuple[Any, Run]:
        done = run(sys.executable, self.peers / script, self.suite / name, *flags)
        return done.json_lines()[0], done
