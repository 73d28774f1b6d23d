"""Prediction with pretrained encoders: against four other engines, in int8, distilled, and from a cold start."""

import lzma
import random
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from harness import PROBES, PROJECT, THREADS, Bench, run, sentio, table, write_csv
from pretrained import HUB_MODEL, MINI, MULTILINGUAL

CASES = ("sst2 in bulk", "sst2, one at a time", "imdb, cut at 256")
LONG_TEXTS, SINGLES = 16, 200
PIPELINE = "import sys, transformers; print(transformers.pipeline('text-classification', sys.argv[1])('A fine film'))"


@dataclass
class Result:
    model: str
    engine: str
    accuracy: float
    speeds: list[float]  # for each of CASES

    def row(self) -> list[str]:
        return [self.model, self.engine, f"{self.accuracy:.2f}", *(f"{speed:.0f}" for speed in self.speeds)]


def first_rows(bench: Bench, name: str, count: int) -> Path:
    return write_csv(bench.scratch / f"{name}_first_{count}.csv", ("text", "label"), bench.rows(name, "test")[:count])


def time_sentio(bench: Bench, title: str, model: object, precision: str) -> Result:
    def probe(file: Path, step: int) -> list[str]:
        keys = ("precision", precision, "threads", THREADS, "long_text", "truncate", "sentence_size", 256)
        lines = run(PROBES / "predict_texts", model, file, step, *keys).out.lower().splitlines()
        return [line for line in lines if not line.startswith("[")]

    bulk, *labels = probe(bench.file("sst2", "test"), 4096)
    right = sum(label == gold for label, (_, gold) in zip(labels, bench.rows("sst2", "test"), strict=True))
    others = probe(first_rows(bench, "sst2", SINGLES), 1), probe(first_rows(bench, "imdb", LONG_TEXTS), 4096)
    return Result(
        title, f"sentio {precision}", 100 * right / len(labels), [float(bulk), *(float(o[0]) for o in others)]
    )


def time_peers(bench: Bench, title: str, model: object) -> list[Result]:
    files = (bench.file("sst2", "train"), bench.file("sst2", "test"), first_rows(bench, "imdb", LONG_TEXTS))
    done = run(
        sys.executable,
        PROJECT / "bench/prediction_peers.py",
        bench.peers,
        model,
        THREADS,
        bench.folder("peers"),
        *files,
    )
    done.out = "\n".join(line for line in done.out.splitlines() if line.startswith('{"'))
    return [Result(title, **line) for line in done.json_lines()]


def ratios(ours: Result, peers: list[Result]) -> list[float]:
    """Against the fastest in each case. In fp32 that is another fp32 engine; in int8, any within a point of fp32."""
    exact = [peer for peer in peers if peer.engine.split()[-1] == "fp32" and "int8" not in peer.engine]
    rivals = exact if "fp32" in ours.engine else [peer for peer in peers if peer.accuracy >= exact[0].accuracy - 1]
    return [speed / max(peer.speeds[case] for peer in rivals) for case, speed in enumerate(ours.speeds)]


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
    pupil, results = student(bench), []
    found: dict[tuple[str, str], list[float]] = {}
    for title, model in models.items():
        peers = time_peers(bench, title, model)
        ours = [time_sentio(bench, title, model, precision) for precision in ("fp32", "int8")]
        results += peers + ours
        found |= {(title, one.engine): ratios(one, peers) for one in ours}
    results.append(time_sentio(bench, "student", pupil, "int8"))
    times = ratios(results[-1], [one for one in results if one.model == "DistilBERT" and "sentio" not in one.engine])[0]
    results.append(time_sentio(bench, "default model", bench.default_model("sst2"), "fp32"))
    plot(results)
    rows = []
    for engine in ("sentio fp32", "sentio int8"):
        cells = [" / ".join(f"{found[title, engine][case]:.2f}" for title in models) for case in range(len(CASES))]
        rows.append(
            [engine, *cells, f"**{geometric_mean([x for title in models for x in found[title, engine]]):.2f}×**"]
        )
    return (
        table(["Times the fastest peer: DistilBERT / MiniLM", *CASES, "Geometric mean"], rows)
        + "\nIn bulk, the student is "
        + f"**{times:.0f}×** as fast as the fastest peer on its teacher.\n\n"
        + table(
            ["Model", "Engine", "sst2 test accuracy", *(f"{case}, texts/s" for case in CASES)], map(Result.row, results)
        )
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
