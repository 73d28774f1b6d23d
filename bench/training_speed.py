"""Training speed and memory, against PyTorch on batches of like length."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median

from harness import PROBES, PROJECT, ROUNDS, SENTIO, THREADS, Bench, has_bf16, ratio_cell, run, table

KEY_OF_PEER_FLAG = {
    "width": "embedding-size",
    "layers": "num-layers",
    "heads": "num-heads",
    "feed-forward": "diff",
    "length": "sentence-size",
    "batch": "batch-size",
}
SMALL = {"width": 128, "layers": 2, "heads": 4, "feed-forward": 256, "length": 256, "batch": 32}
# Name, set, differences from `preset = article`, seconds for each side in a round.
TARGETS = [
    ("waimai", "waimai", {}, 5),
    ("imdb", "imdb", {}, 8),
    ("chnsenticorp, width 128", "chnsenticorp", SMALL, 5),
]
OTHER_SHAPES = [
    ("sst2, width 78, 6 heads, feed-forward 333", "sst2", {"width": 78, "heads": 6, "feed-forward": 333}, 4),
    ("waimai, width 512", "waimai", {"width": 512, "feed-forward": 2048}, 8),
    ("waimai, batch 4", "waimai", {"batch": 4}, 4),
    ("imdb, 1,000 tokens, batch 8", "imdb", {"length": 1000, "batch": 8}, 8),
]


def machine_peak() -> float:
    with ThreadPoolExecutor(THREADS) as pool:
        return sum(pool.map(lambda _: float(run(PROBES / "peak_flops").out), range(THREADS)))


def time_sentio(bench: Bench, name: str, flags: list[object], seconds: int) -> tuple[float, float, float]:
    """Texts per second, GFLOP/s and peak megabytes."""
    folder = bench.folder("speed", name, *flags)
    job = [*bench.data_flags(name), "--model-dir", folder, "--threads", THREADS, *flags]
    done = run("timeout", seconds, SENTIO, "train", *job, "--epochs", 100, "--patience", 0, "--profile")
    newest = max(Path(f"{folder}.work").glob("checkpoints/step-*"), key=lambda path: path.stat().st_mtime)
    state = json.loads((newest / "state.json").read_text())["state"]
    texts = state["stretch"]["texts"] + sum(line["texts"] for line in state["metrics"])
    spent = state["stretch"]["seconds"] + sum(line["texts"] / line["texts_per_second"] for line in state["metrics"])
    total = next(line for line in done.log.splitlines() if line.startswith("total"))
    shutil.rmtree(f"{folder}.work")  # or the next round would resume
    return texts / spent, float(total.split()[-1]), done.megabytes


def plot(names: list[str], ratios: list[float]) -> None:
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sentio"})
    figure, axes = pyplot.subplots(figsize=(8, 3), layout="constrained")
    colours = ["#2757c4"] * len(TARGETS) + ["#93abe2"] * len(OTHER_SHAPES)
    axes.bar_label(axes.barh(names, ratios, color=colours), fmt="%.1f×", padding=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set_xlabel("training speed, as a multiple of PyTorch's")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PROJECT / "docs/training-speed.svg", metadata={"Date": None, "Creator": None})


def compare(bench: Bench, name: str, shape: dict[str, int], seconds: int, peak: float) -> tuple[float, list[str]]:
    """The median ratio, and cells of the table."""
    flags = [word for flag, value in shape.items() for word in ("--" + flag, value)]
    keys = [word for flag, value in shape.items() for word in ("--" + KEY_OF_PEER_FLAG[flag], value)]

    def time_peer(setup: list[str]) -> tuple[float, float]:
        timing = ("--modes", "bucketed", "--threads", THREADS, "--seconds", seconds)
        figures, done = bench.peer("train_speed.py", name, *flags, *timing, *setup)
        return figures["bucketed"], done.megabytes

    best = max([[], ["--bf16"]], key=time_peer) if has_bf16() else []
    theirs, ours = [], []
    for _ in range(ROUNDS):
        theirs.append(time_peer(best))
        ours.append(time_sentio(bench, name, ["--preset", "article", *keys], seconds))
    ratios = [one[0] / other[0] for one, other in zip(ours, theirs, strict=True)]
    speed, gigaflops, megabytes = map(median, zip(*ours, strict=True))
    their_speed, their_megabytes = map(median, zip(*theirs, strict=True))
    speeds = f"{speed:.0f}", f"{their_speed:.0f} in {'bf16' if best else 'fp32'}", ratio_cell(ratios)
    memory = f"{megabytes:.0f} / {their_megabytes:.0f}"
    return median(ratios), [*speeds, f"{gigaflops:.0f} ({gigaflops / peak:.0%})", memory]


def measure(bench: Bench) -> str:
    peak = machine_peak()
    rows, ratios = [], []
    for title, name, shape, seconds in TARGETS + OTHER_SHAPES:
        ratio, cells = compare(bench, name, shape, seconds, peak)
        ratios.append(ratio)
        rows.append([title, *cells])
    plot([row[0] for row in rows], ratios)
    header = [
        "Case",
        "sentio, texts/s",
        "PyTorch, texts/s",
        "Ratio",
        "GFLOP/s (of the fp32 peak)",
        "Peak MB, sentio / PyTorch",
    ]
    return table(header, rows) + (
        f"\nThe geometric mean of the first {len(TARGETS)} ratios is {geometric_mean(ratios[: len(TARGETS)]):.2f}. "
        f"The machine's peak in fp32 is {peak:.0f} GFLOP/s.\n"
    )
