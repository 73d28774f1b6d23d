"""Targeted sentiment: accuracy beside the papers, the choice of the default, and AEN's speed."""

import lzma
import random
import sys
from statistics import mean
from typing import Any

from accuracy import SEEDS
from harness import PROJECT, THREADS, Bench, run, sentio, table
from training_speed import time_sentio

ENGLISH_SETS = ("restaurant", "laptop", "twitter")
SCORES = ("dot", "scaled_dot", "general", "cosine", "concat", "mlp")
BERT, ROBERTA = "google-bert/bert-base-uncased", "FacebookAI/roberta-base"
PUBLISHED = [
    ["*AEN-BERT, Song et al. 2019*", "83.12 / 73.76", "79.93 / 76.31", "74.71 / 73.13", ""],
    ["*BERT on the pair, the same paper*", "84.46 / 76.98", "78.99 / 75.03", "73.55 / 72.14", ""],
    ["*AEN-GloVe, the same paper*", "80.98 / 72.14", "73.51 / 69.04", "72.83 / 69.81", ""],
]


def reports(bench: Bench, name: str, split: str, flags: tuple[object, ...]) -> list[Any]:
    """Of one seed with a pretrained encoder, and of three without."""
    runs = [flags] if "--encoder" in flags else [(*flags, "--folds", 0, "--seed", seed) for seed in SEEDS]
    return [bench.evaluate(bench.train(name, *one)[0], name, split) for one in runs]


def percent(all_reports: list[Any], key: str = "accuracy") -> str:
    return f"{100 * mean(report[key] for report in all_reports):.2f}"


def title_of(flags: tuple[object, ...]) -> str:
    return f"`{' '.join(map(str, flags))}`" if flags else "none"


def measure_accuracy(bench: Bench) -> str:
    rows = []
    for flags in (
        ("--encoder", ROBERTA),
        ("--model", "aen", "--encoder", BERT),
        (),
        ("--model", "aen"),
        ("--model", "rnn_attention"),
    ):
        found = [reports(bench, name, "test", flags) for name in ENGLISH_SETS]
        mixed = " / ".join(percent([report["mixed"] for report in one]) for one in found[:2])
        rows.append([title_of(flags), *(f"{percent(one)} / {percent(one, 'macro_f1')}" for one in found), mixed])
    phone = percent(reports(bench, "zh_phone", "test", ("--encoder", "google-bert/bert-base-chinese")))
    waimai = percent(reports(bench, "waimai", "test", ("--model", "rnn_attention")))
    return table(["Flags", "Restaurant", "Laptop", "Twitter", "Mixed: Restaurant / Laptop"], rows + PUBLISHED) + (
        f"\nOn zh_phone, `--encoder google-bert/bert-base-chinese` reaches {phone}. "
        f"On waimai's whole texts, `--model rnn_attention` reaches {waimai}.\n"
    )


def measure_choice(bench: Bench) -> str:
    rows = []
    for flags in ((), ("--mark-target",), ("--model", "rnn_attention"), ("--model", "aen")):
        figures = [percent(reports(bench, name, "valid", flags)) for name in ENGLISH_SETS]
        rows.append([title_of(flags), *figures])
    return table(["Flags", "Restaurant", "Laptop", "Twitter"], rows)


def measure_scores(bench: Bench) -> str:
    def accuracy(score: str, smoothing: float) -> str:
        flags = ("--model", "aen", "--attention-score", score, "--label-smoothing", smoothing)
        return percent(reports(bench, "restaurant", "valid", flags))

    rows = [[smoothing, *(accuracy(score, smoothing) for score in SCORES)] for smoothing in (0.2, 0)]
    return table(["`label_smoothing`", *(f"`{score}`" for score in SCORES)], rows)


def measure_speed(bench: Bench) -> str:
    rows = []
    for name, batch in (("restaurant", 16), ("twitter", 32)):
        texts = [text for text, _ in bench.rows(name, "train")]
        rows_in_text = len(texts) / len(set(texts))
        flags = ["--model", "aen", "--batch-size", batch, "--min-count", 1, "--folds", 0]
        ours = rows_in_text * time_sentio(bench, name, flags, 8)[0]
        peer = (PROJECT / "bench/aen_peer.py", bench.file(name, "train"), round(batch * rows_in_text), THREADS)
        theirs = float(run(sys.executable, *peer).out)
        rows.append([name, round(batch * rows_in_text), f"{ours:.0f}", f"{theirs:.0f}", f"**{ours / theirs:.2f}×**"])
    return table(["Set", "Rows in a batch", "sentio, rows/s", "PyTorch, rows/s", "Ratio"], rows)


def measure_word_vectors(bench: Bench) -> str:
    excerpt = lzma.decompress((bench.suite.parent / "vectors/glove_excerpt.300d.txt.xz").read_bytes()).decode()
    numbers = [" ".join(f"{random.Random(row * 300 + i).gauss(0, 0.4):.5f}" for i in range(300)) for row in range(50)]
    path = bench.scratch / "vectors.txt"
    with path.open("w") as file:
        file.writelines(f"word{row} {numbers[row % 50]}\n" for row in range(2_000_000 - excerpt.count("\n")))
        file.write(excerpt)
    job = (*bench.data_flags("restaurant"), "--model", "aen", "--word-vectors", path, "--folds", 0)
    folder, gigabytes = bench.folder("word_vectors"), path.stat().st_size / 1e9
    done = sentio("prepare", *job, "--model-dir", folder)
    sentio("train", *job, "--model-dir", folder)
    path.unlink()
    coverage = next(line for line in done.log.splitlines() if "cover" in line).split(" cover ")[1]
    return (
        f"`prepare` reads those {gigabytes:.1f} GB in {done.seconds:.0f} s and {done.megabytes:.0f} MB. "
        f"They cover {coverage} of Restaurant, where `aen` then reaches "
        f"{percent([bench.evaluate(folder, 'restaurant', 'test')])}.\n"
    )
