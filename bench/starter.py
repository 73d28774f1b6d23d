"""The built-in model: its accuracy with no labels, and its speed."""

import csv
import lzma
import random
from pathlib import Path
from statistics import mean, median

from harness import ROUNDS, Bench, sentio, table, write_csv

SETS = ("sst2", "waimai", "shopping", "chnsenticorp", "imdb")
MOST_ROWS = 2000
Rows = list[tuple[str, str]]


def sample(rows: Rows, count: int) -> Rows:
    return random.Random(0).sample(rows, min(count, len(rows)))


def saved(bench: Bench, rows: Rows) -> Path:
    return write_csv(bench.scratch / "starter_rows.csv", ("text", "label"), rows)


def accuracy(bench: Bench, rows: Rows) -> float:
    """By the highest score among the labels that the rows have. A row that gets no label counts as wrong."""
    labels = {label for _, label in rows}
    answers = sentio("predict", "starter", saved(bench, rows), "--json", "--verbatim").json_lines()
    chosen = [max(labels, key=one["scores"].get) if one["label"] else None for one in answers]
    return 100 * mean(answer == label for answer, (_, label) in zip(chosen, rows, strict=True))


def sst5_in_three(bench: Bench, split: str) -> Rows:
    names = {"1": "negative", "2": "negative", "3": "neutral", "4": "positive", "5": "positive"}
    with lzma.open(bench.suite.parent / f"fields/sst5/{split}.csv.xz", "rt", encoding="utf-8", newline="") as file:
        return [(row["text"], names[row["rating"]]) for row in csv.DictReader(file)]


def measure_accuracy(bench: Bench) -> str:
    scores = [accuracy(bench, sample(bench.rows(name, "test"), MOST_ROWS)) for name in SETS]
    three = accuracy(bench, sst5_in_three(bench, "test"))
    cells = [*(f"{score:.1f}" for score in scores), f"**{mean(scores):.1f}**", f"{three:.1f}"]
    return table([*SETS, "Mean", "sst5 as three labels"], [cells])


def measure_speed(bench: Bench) -> str:
    short = saved(bench, bench.rows("sst2", "train")[:5000] + bench.rows("waimai", "train")[:5000])
    rows = []
    for title, arguments, rounds in (
        ("One review, from a cold start", ("--text", "Not bad at all"), ROUNDS),
        ("10,000 short reviews, half of them Chinese", (short,), 1),
    ):
        runs = [sentio("predict", "starter", *arguments) for _ in range(rounds)]
        rows.append([title, f"{median(one.seconds for one in runs):.1f}", f"{max(one.megabytes for one in runs):.0f}"])
    return table(["`predict starter`, once downloaded", "Seconds", "Peak MB"], rows)
