"""Training speed and memory, against PyTorch on batches of like length."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from harness import PROBES, PROJECT, SENTIO, THREADS, Bench, run, table

KEY_OF_PEER_FLAG = {
    "width": "embedding-size",
    "layers": "num-layers",
    "heads": "num-heads",
    "feed-forward": "diff",
    "length": "sentence-size",
    "batch": "batch-size",
}
SMALL = {"width": 128, "layers": 2, "heads": 4, "feed-forward": 256, "length": 256, "batch": 32}
# Name, set, differences from `preset = article`, seconds. sentio's longer runs include a validation.
TARGETS = [
    ("waimai", "waimai", {}, 20),
    ("imdb", "imdb", {}, 40),
    ("chnsenticorp, width 128", "chnsenticorp", SMALL, 20),
]
OTHER_SHAPES = [
    ("sst2, width 78, 6 heads, feed-forward 333", "sst2", {"width": 78, "heads": 6, "feed-forward": 333}, 10),
    ("waimai, width 512", "waimai", {"width": 512, "feed-forward": 2048}, 15),
    ("waimai, batch 4", "waimai", {"batch": 4}, 10),
    ("imdb, 1,000 tokens, batch 8", "imdb", {"length": 1000, "batch": 8}, 15),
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


def measure(bench: Bench) -> str:
    peak = machine_peak()
    rows, ratios = [], []
    for title, name, shape, seconds in TARGETS + OTHER_SHAPES:
        flags = [word for flag, value in shape.items() for word in ("--" + flag, value)]
        flags += ["--modes", "bucketed", "--threads", THREADS, "--seconds", min(20, seconds)]
        figures, peer = bench.peer("train_speed.py", name, *flags)
        keys = [word for flag, value in shape.items() for word in ("--" + KEY_OF_PEER_FLAG[flag], value)]
        speed, gigaflops, megabytes = time_sentio(bench, name, ["--preset", "article", *keys], seconds)
        ratios.append(speed / figures["bucketed"])
        speeds = f"{speed:.0f}", f"{figures['bucketed']:.0f}", f"**{ratios[-1]:.2f}×**"
        memory = f"{megabytes:.0f} / {peer.megabytes:.0f} ({megabytes / peer.megabytes:.0%})"
        rows.append([title, *speeds, f"{gigaflops:.0f} ({gigaflops / peak:.0%})", memory])
    plot([row[0] for row in rows], ratios)
    header = ["Case", "sentio, texts/s", "PyTorch, texts/s", "Ratio", "GFLOP/s (of peak)", "Peak MB, sentio / PyTorch"]
    return table(header, rows) + (
        f"\nThe geometric mean of the first {len(TARGETS)} ratios is {geometric_mean(ratios[: len(TARGETS)]):.2f}. "
        f"The machine's peak is {peak:.0f} GFLOP/s.\n"
    )
