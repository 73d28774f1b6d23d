"""Everything around the model: predicting, tokenizing, starting, and growing."""

import random
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

from harness import PROBES, PROJECT, SENTIO, THREADS, Bench, run, sentio, table, write_csv


def predicting(bench: Bench, name: str) -> list[str]:
    sys.path.insert(0, str(bench.peers))
    from sets import tokens

    def write_lines(path: Path, lines: list[str], count: int) -> Path:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in islice(cycle(lines), count))
        return path

    texts = [text for text, _ in bench.rows(name, "test")]
    model = bench.default_model(name)
    few, many = (
        sentio(
            "predict", model, write_lines(bench.scratch / "in.txt", texts, count), "--out", bench.scratch / "out.csv"
        )
        for count in (100_000, 1_000_000)
    )
    # fastText is given its text already split into tokens, and that is not timed.
    labelled = [f"__label__{label} {' '.join(tokens(text))}" for text, label in bench.rows(name, "train")]
    train = write_lines(bench.scratch / "fasttext.txt", labelled, len(labelled))
    settings = f"-wordNgrams 2 -dim 32 -lr 0.5 -thread {THREADS}".split()
    run("fasttext", "supervised", "-input", train, "-output", bench.scratch / "fasttext", *settings)
    split = write_lines(bench.scratch / "in.txt", [" ".join(tokens(text)) for text in texts], 1_000_000)
    peer = run("fasttext", "predict", bench.scratch / "fasttext.bin", split)
    return [
        f"`predict`, a million {name} reviews, file to file",
        f"{many.seconds:.1f} s, in {many.megabytes:.0f} MB ({few.megabytes:.0f} MB for 100,000)",
        f"`fasttext predict`: {peer.seconds:.1f} s, so {many.seconds / peer.seconds:.1f}× as long",
    ]


def preparing(bench: Bench, name: str) -> list[str]:
    data = bench.file(name, "train")
    done = sentio("prepare", "--train-data", data, "--model-dir", bench.scratch / f"prepare_{name}")
    megabytes = data.stat().st_size / 1e6
    return [f"`prepare`, {name} ({megabytes:.0f} MB), start to end", f"{megabytes / done.seconds:.0f} MB/s", ""]


def starting(bench: Bench, name: str) -> list[str]:
    model = bench.default_model(name)
    pairs = [(sentio("predict", model, "--text", "not bad 好吃"), run(PROBES / "bare_torch")) for _ in range(11)]
    ours, bare = (sorted(done.seconds for done in runs)[5] for runs in zip(*pairs, strict=True))
    return [f"`predict --text`, {name}'s model", f"{ours:.2f} s", f"bare LibTorch: {bare:.2f} s"]


def growing(bench: Bench) -> list[list[str]]:
    """Each added row joins halves of two reviews of one label, so that no row is a repeat."""
    reviews = bench.rows("shopping", "train")
    by_label = {label: [text for text, other in reviews if other == label] for label in {row[1] for row in reviews}}
    chance = random.Random(0)

    def spliced(text: str, label: str) -> tuple[str, str]:
        other = chance.choice(by_label[label])
        return text[: len(text) // 2] + other[len(other) // 2 :], label

    rows = []
    for times in (1, 10):
        grown = reviews + [spliced(*row) for row in reviews * (times - 1)]
        data = write_csv(bench.scratch / f"grown_{times}.csv", ("text", "label"), grown)
        done = sentio("train", "--train-data", data, "--model-dir", data.with_suffix(""), "--epochs", 1)
        arrays = (data.with_suffix(".work") / "prepared.npz").stat().st_size / 2**20
        figures = f"{done.seconds:.1f} s, in {done.megabytes:.0f} MB", f"its npz: {arrays:.0f} MB"
        rows.append([f"`train`, one epoch, {times}× shopping's rows", *figures])
    return rows


def first_page(bench: Bench) -> list[str]:
    start, model = time.perf_counter(), bench.scratch / "sample"
    sentio("train", PROJECT / "config.ini", "--model-dir", model)
    with subprocess.Popen([SENTIO, "serve", model, "--port", "0"], stdout=subprocess.PIPE) as server:
        assert server.stdout and b"http://" in server.stdout.readline()
        server.terminate()
    return ["Training the sample and serving its page", f"{time.perf_counter() - start:.1f} s", ""]


def measure(bench: Bench) -> str:
    rows = [predicting(bench, name) for name in ("waimai", "sst2")]
    rows += [preparing(bench, name) for name in ("shopping", "imdb")]
    rows += [starting(bench, name) for name in ("waimai", "imdb")]
    return table(["Task", "sentio", "Beside it"], [*rows, *growing(bench), first_page(bench)])
