"""Finding targets: F1 beside a per-token tagger, and the cost beside classifying."""

import csv
import json
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

from harness import PROJECT, THREADS, Bench, run, sentio, table, write_csv
from targeted import ROBERTA

SETS = ("restaurant", "laptop")


def extractor(bench: Bench, name: str, *flags: object) -> Path:
    """With test data named, all of valid picks the epoch, as it does for the tagger."""
    flags = ("--model", "extractor", *flags)
    folder = bench.folder(name, *flags)
    if not (folder / "config.json").exists():
        sentio(
            "train", *bench.data_flags(name), "--test-data", bench.file(name, "valid"), "--model-dir", folder, *flags
        )
    return folder


def tagger(bench: Bench, name: str) -> Any:
    kept = bench.scratch / f"tagger_{name}.json"
    if not kept.exists():
        files = (bench.file(name, split) for split in ("train", "valid", "test"))
        kept.write_text(run(sys.executable, PROJECT / "bench/tagger_peer.py", ROBERTA, THREADS, *files).out)
    return json.loads(kept.read_text())["test"]


def joined(bench: Bench, name: str, sentences: int) -> Path:
    """The test split, with its sentences joined into longer reviews."""
    with bench.file(name, "test").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    texts = list(dict.fromkeys(row["text"] for row in rows))
    places = {}
    for first in range(0, len(texts), sentences):
        group = texts[first : first + sentences]
        places.update({text: (" ".join(group), sum(len(one) + 1 for one in group[:i])) for i, text in enumerate(group)})
    moved = [
        (places[row["text"]][0], row["target"], row["label"], places[row["text"]][1] + int(row["offset"]))
        for row in rows
    ]
    return write_csv(bench.scratch / f"{name}_joined.csv", ("text", "target", "label", "offset"), moved)


def both_f1(model: Path, data: Path, *flags: object) -> str:
    report = sentio("evaluate", model, data, "--json", *flags).json_lines()[0]
    return f"{100 * report['labelled_spans']['f1']:.2f} / {100 * report['spans']['f1']:.2f}"


def measure_accuracy(bench: Bench) -> str:
    def row(title: str, *flags: object) -> list[str]:
        return [title, *(both_f1(extractor(bench, name, *flags), bench.file(name, "test")) for name in SETS)]

    theirs = [tagger(bench, name) for name in SETS]
    rows = [
        row("roberta-base, Transformer decoder", "--encoder", ROBERTA),
        row("roberta-base, GRU decoder", "--encoder", ROBERTA, "--decoder", "gru"),
        [
            "*roberta-base, a tagger in `transformers`*",
            *(f"{100 * one['labelled_spans']:.2f} / {100 * one['spans']:.2f}" for one in theirs),
        ],
        [
            "The first, on reviews of 20 sentences",
            *(both_f1(extractor(bench, name, "--encoder", ROBERTA), joined(bench, name, 20)) for name in SETS),
        ],
        row("Nothing pretrained, Transformer decoder"),
        row("Nothing pretrained, GRU decoder", "--decoder", "gru"),
    ]
    phone = both_f1(
        extractor(bench, "zh_phone", "--encoder", "google-bert/bert-base-chinese"), bench.file("zh_phone", "test")
    )
    whole = both_f1(extractor(bench, "laptop", "--encoder", ROBERTA), bench.file("laptop_whole", "test"))
    return table(["Model", "Restaurant", "Laptop"], rows) + (
        f"\nOn Laptop's original test sentences, of which half have no target, the first reaches {whole}. "
        f"On zh_phone, bert-base-chinese reaches {phone}.\n"
    )


def measure_speed(bench: Bench) -> str:
    sentences = list(dict.fromkeys(text for name in SETS for text, _ in bench.rows(name, "train")))
    long_reviews = [text for text, _ in bench.rows("imdb", "valid")]
    rows = []
    for title, flags, texts, count in (
        ("roberta-base, 10,000 sentences", ("--encoder", ROBERTA), sentences, 10_000),
        ("roberta-base, 100 long reviews", ("--encoder", ROBERTA), long_reviews, 100),
        ("Nothing pretrained, 10,000 sentences", (), sentences, 10_000),
    ):
        data = write_csv(bench.scratch / "reviews.csv", ["text"], ([text] for text in islice(cycle(texts), count)))
        steps = ("--max-steps", 1) if flags else ()  # its speed does not depend on its weights
        classifier = bench.train("restaurant", "--target-column", "none", "--folds", 0, *flags, *steps)[0]
        models = extractor(bench, "restaurant", *flags), classifier
        tries = range(1 if flags else 9)
        ours, plain = (median(sentio("predict", model, data, "--json").seconds for _ in tries) for model in models)
        rows.append([title, f"{ours:.2f}", f"{plain:.2f}", f"**{ours / plain:.2f}×**"])
    return table(["Case", "Extracting, s", "Classifying, s", "Ratio"], rows)
