"""Prediction with pretrained encoders: against four other engines, in int8, distilled, and from a cold start."""

import json
import lzma
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from harness import PROBES, PROJECT, ROUNDS, THREADS, Bench, has_bf16, ratio_cell, run, sentio, table, write_csv
from pretrained import HUB_MODEL, MINI, MULTILINGUAL

CASES = ("sst2 in bulk", "sst2, one at a time", "imdb, cut at 256")
LONG_TEXTS, SINGLES = 200, 200
PIPELINE = "import sys, transformers; print(transformers.pipeline('text-classification', sys.argv[1])('A fine film'))"


@dataclass
class Result:
    model: str
    engine: str
    accuracy: float
    speeds: list[float]  # for each of CASES that was tried


def first_rows(bench: Bench, name: str, count: int) -> Path:
    return write_csv(bench.scratch / f"{name}_first_{count}.csv", ("text", "label"), bench.rows(name, "test")[:count])


def time_sentio(bench: Bench, model: object, precision: str, case: int) -> tuple[float, list[str]]:
    """Texts per second, and the labels."""
    files = (bench.file("sst2", "test"), first_rows(bench, "sst2", SINGLES), first_rows(bench, "imdb", LONG_TEXTS))
    texts_in_call = (4096, 1, 4096)
    keys = ("precision", precision, "threads", THREADS, "long_text", "truncate", "sentence_size", 256)
    lines = run(PROBES / "predict_texts", model, files[case], texts_in_call[case], *keys).out.lower().splitlines()
    speed, *labels = (line for line in lines if not line.startswith("["))
    return float(speed), labels


def try_sentio(bench: Bench, title: str, model: object, precision: str) -> Result:
    speed, labels = time_sentio(bench, model, precision, 0)
    right = sum(label == gold for label, (_, gold) in zip(labels, bench.rows("sst2", "test"), strict=True))
    return Result(title, f"sentio {precision}", 100 * right / len(labels), [speed])


class Peers:
    """prediction_peers.py, waiting with its engines loaded."""

    def __init__(self, bench: Bench, title: str, model: object) -> None:
        files = (bench.file("sst2", "train"), bench.file("sst2", "test"), first_rows(bench, "imdb", LONG_TEXTS))
        script = (sys.executable, PROJECT / "bench/prediction_peers.py")
        command = (*script, bench.peers, model, THREADS, bench.folder("peers"), *files)
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.trials = [Result(title, **trial) for trial in self.read()["trials"]]

    def read(self) -> Any:
        assert self.process.stdout
        return json.loads(next(line for line in self.process.stdout if line.startswith('{"')))

    def speed(self, engine: str, case: int) -> float:
        print(json.dumps([engine, case]), file=self.process.stdin, flush=True)
        return float(self.read()["speed"])

    def rival(self, precision: str, case: int) -> str:
        """The fastest in the same precision; for int8, of all that are within a point of fp32."""
        rivals = [one for one in self.trials if one.engine.endswith(precision) and "int8" not in one.engine]
        if precision == "int8":
            rivals = [one for one in self.trials if one.accuracy >= self.trials[0].accuracy - 1]
        return max(rivals, key=lambda one: one.speeds[case]).engine

    def close(self) -> None:
        self.process.communicate()


def compare(bench: Bench, peers: Peers, model: object, precision: str, case: int) -> tuple[float, list[str]]:
    """The median ratio, and cells of the table."""
    rival = peers.rival(precision, case)
    peers.speed(rival, case)  # so that it has met every shape
    turns = [(time_sentio(bench, model, precision, case)[0], peers.speed(rival, case)) for _ in range(ROUNDS)]
    ratios = [ours / theirs for ours, theirs in turns]
    ours, theirs = (f"{median(side):.0f}" for side in zip(*turns, strict=True))
    return median(ratios), [CASES[case], ours, theirs, rival, ratio_cell(ratios)]


def student(bench: Bench) -> Path:
    folder, phrases = bench.folder("student"), bench.scratch / "phrases.csv"
    phrases.write_bytes(lzma.decompress((bench.suite / "sst2/phrases.csv.xz").read_bytes()))
    if not (folder / "config.json").exists():
        texts = ("--texts", bench.file("sst2", "train"), phrases, bench.file("imdb", "train"))
        sentio(
            "compress",
            HUB_MODEL,
            "--student",
            "small",
            *texts,
            "--valid-data",
            bench.file("sst2", "valid"),
            "--out",
            folder,
        )
    return folder


def plot(results: list[Result]) -> None:
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sentio"})
    figure, axes = pyplot.subplots(figsize=(8, 4.2), layout="constrained")
    makers = {
        "sentio": "#2757c4",
        "PyTorch": "#b8590a",
        "ONNX": "#17877a",
        "CTranslate2": "#8a56c2",
        "OpenVINO": "#6f7782",
    }
    shapes = {"fp32": "o", "bf16": "s", "int8": "^"}
    for one in results:
        maker, shape = one.engine.split()[0], next(word for word in one.engine.split() if word in shapes)
        axes.scatter(
            one.speeds[0], one.accuracy, c=makers[maker], marker=shapes[shape], s=80 if maker == "sentio" else 30
        )
    for one in {result.model: result for result in results if result.engine.startswith("sentio")}.values():
        axes.annotate(one.model, (one.speeds[0], one.accuracy), (0, 9), textcoords="offset points", ha="center")
    for maker, colour in makers.items():
        axes.scatter([], [], c=colour, label="ONNX Runtime" if maker == "ONNX" else maker)
    for name, marker in shapes.items():
        axes.scatter([], [], c="black", marker=marker, label=name)
    axes.set(xscale="log", xlabel="sst2 texts per second, in bulk", ylabel="test accuracy, %")
    axes.margins(0.08, 0.12)
    axes.legend(loc="lower left", ncols=2, frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PROJECT / "docs/prediction-speed.svg", metadata={"Date": None, "Creator": None})


def measure(bench: Bench) -> str:
    models = {"DistilBERT": HUB_MODEL, "MiniLM": bench.train("sst2", "--encoder", MINI, "--epochs", 1, "--seed", 1)[0]}
    precisions = ("int8", "bf16", "fp32") if has_bf16() else ("int8", "fp32")
    results, rows = [], []
    ratios: dict[str, list[float]] = {precision: [] for precision in precisions}
    for title, model in models.items():
        peers = Peers(bench, title, model)
        results += peers.trials
        for precision in precisions:
            results.append(try_sentio(bench, title, model, precision))
            for case in range(len(CASES)):
                ratio, cells = compare(bench, peers, model, precision, case)
                ratios[precision].append(ratio)
                rows.append([f"{title}, {precision}", *cells])
        peers.close()
    plot(results)
    means = ", ".join(f"**{geometric_mean(ratios[precision]):.2f}×** in {precision}" for precision in precisions)
    header = ["Model", "Case", "sentio, texts/s", "Rival, texts/s", "The rival", "Ratio"]
    return table(header, rows) + f"\nThe geometric means are {means}.\n"


def measure_student(bench: Bench) -> str:
    pupil = try_sentio(bench, "student", student(bench), "int8")
    peers = Peers(bench, "DistilBERT", HUB_MODEL)
    peers.close()
    ratio = pupil.speeds[0] / max(one.speeds[0] for one in peers.trials)
    return (
        f"It labels {pupil.speeds[0]:,.0f} sst2 texts a second in bulk, **{ratio:.0f}×** as many as the fastest peer "
        f"with its teacher, and scores {pupil.accuracy:.2f} against {peers.trials[0].accuracy:.2f}.\n"
    )


def measure_int8(bench: Bench) -> str:
    rows = []
    for title, name, model in (
        ("DistilBERT", "sst2", HUB_MODEL),
        ("Multilingual MiniLM", "waimai", bench.train("waimai", "--encoder", MULTILINGUAL, "--max-steps", 80)[0]),
    ):
        flags = ("--out", bench.folder("int8", name), "--valid-data", bench.file(name, "test"), "--json")
        done = sentio("compress", model, "--precision", "int8", *flags).json_lines()[0]
        sides = done["before"], done["after"]
        sizes = " → ".join(f"{side['bytes'] / 1e6:.0f}" for side in sides)
        rows.append([f"{title}, {name}", sizes, " → ".join(f"{100 * side['accuracy']:.2f}" for side in sides)])
    return table(["`compress --precision int8`", "MB", "Test accuracy"], rows)


def measure_start(bench: Bench) -> str:
    rows = []
    offline = ("env", "HF_HUB_OFFLINE=1")
    ours = (*offline, PROJECT / "build/sentio", "predict", HUB_MODEL, "--text", "A fine film", "--threads", THREADS)
    for title, command in (
        ("`transformers` pipeline", (*offline, sys.executable, "-c", PIPELINE, HUB_MODEL)),
        ("`sentio predict`", ours),
        ("The same, `--precision int8`", (*ours, "--precision", "int8")),
    ):
        best = min((run(*command) for _ in range(3)), key=lambda done: done.seconds)
        rows.append([title, f"{best.seconds:.2f}", f"{best.megabytes:.0f}"])
    chance, texts = random.Random(0), [text for text, _ in bench.rows("imdb", "valid")]
    model, peaks = bench.train("sst2", "--encoder", MINI, "--epochs", 1, "--seed", 1)[0], []
    for count in (10_000, 100_000):
        varied = ([chance.choice(texts)[: 4 + int(chance.paretovariate(1.2) * 15)]] for _ in range(count))
        file = write_csv(bench.scratch / "varied.csv", ["text"], varied)
        peaks.append(sentio("predict", model, file, "--precision", "int8").megabytes)
    return table(["DistilBERT, from start to first answer", "Seconds", "Peak MB"], rows) + (
        f"\nMiniLM in int8 peaks at {peaks[0]:.0f} MB over 10,000 texts of varied length, "
        f"and {peaks[1]:.0f} MB over 100,000.\n"
    )
