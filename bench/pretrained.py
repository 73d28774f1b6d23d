"""Pretrained encoders: the speed of tokenizing, and the accuracy that fine-tuning reaches."""

import random
import shutil
import sys
from statistics import mean

from accuracy import SEEDS
from harness import PROJECT, THREADS, Bench, run, sentio, table, write_csv

MINI = "sentence-transformers/all-MiniLM-L6-v2"
DISTILBERT = "distilbert/distilbert-base-uncased"
HUB_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENIZERS = f"""
import csv, os, sys, time
os.environ["RAYON_NUM_THREADS"] = "{THREADS}"
from tokenizers import Tokenizer
tokenizer = Tokenizer.from_pretrained(sys.argv[1])
texts = [row["text"] for row in csv.DictReader(open(sys.argv[2], newline=""))]
start = time.perf_counter()
tokenizer.encode_batch_fast(texts)
print(time.perf_counter() - start)
"""


def measure_tokenizing(bench: Bench) -> str:
    data = write_csv(
        bench.scratch / "mixed.csv", ("text", "label"), bench.rows("shopping", "train") + bench.rows("imdb", "valid")
    )
    rows = []
    for kind, encoder in (
        ("WordPiece", DISTILBERT),
        ("BPE", "FacebookAI/roberta-base"),
        ("SentencePiece", "FacebookAI/xlm-roberta-base"),
    ):
        theirs = float(run(sys.executable, "-c", TOKENIZERS, encoder, data).out)
        ours = sentio(
            "prepare", "--train-data", data, "--encoder", encoder, "--model-dir", bench.scratch / kind
        ).seconds
        rows.append([kind, f"{ours:.2f}", f"{theirs:.2f}"])
    return table(["Kind", "`sentio prepare`, s", "`tokenizers`, s"], rows)


def test_accuracy(bench: Bench, name: str, *flags: object) -> float:
    return float(100 * bench.evaluate(bench.train(name, *flags)[0], name, "test")["accuracy"])


def measure_accuracy(bench: Bench) -> str:
    figures = {
        "sst2, distilbert-base-uncased": test_accuracy(bench, "sst2", "--encoder", DISTILBERT),
        "waimai, bert-base-chinese, one epoch": test_accuracy(bench, "waimai", "--preset", "best", "--epochs", 1),
    }
    return table(["Case", "Test accuracy"], [[title, f"{accuracy:.2f}"] for title, accuracy in figures.items()])


def measure_parity(bench: Bench) -> str:
    files = [bench.file("sst2", split) for split in ("train", "test")]
    ours = [test_accuracy(bench, "sst2", "--encoder", MINI, "--epochs", 1, "--seed", seed) for seed in SEEDS]
    theirs = [
        100 * float(run(sys.executable, PROJECT / "bench/fine_tuning_peer.py", MINI, seed, *files).out)
        for seed in SEEDS
    ]
    return (
        f"On sst2, all-MiniLM-L6-v2 reaches {mean(ours):.2f} with sentio and {mean(theirs):.2f} with `transformers`.\n"
    )


def measure_few_rows(bench: Bench) -> str:
    rows = []
    for name, count in (("sst2", 200), ("shopping", 800)):
        few = random.Random(0).sample(bench.rows(name, "train"), count)
        data = write_csv(bench.scratch / f"{name}_{count}.csv", ("text", "label"), few)
        row = [f"{count} rows of {name}"]
        for preset in ("best", "fast"):
            model = bench.scratch / f"{name}_{count}_{preset}"
            sentio("train", "--train-data", data, "--preset", preset, "--model-dir", model)
            row.append(f"{100 * bench.evaluate(model, name, 'test')['accuracy']:.1f}")
        # The baseline gets all of those rows to train on, and the whole valid split besides to tune on.
        folder = bench.scratch / f"{name}_few"
        folder.mkdir(exist_ok=True)
        for split, path in (("train", data), ("valid", bench.file(name, "valid")), ("test", bench.file(name, "test"))):
            shutil.copy(path, folder / f"{split}.csv")
        rows.append([*row, f"{bench.peer('accuracy.py', str(folder))[0]['nbsvm']:.1f}"])
    return table(["Test accuracy from", "`best`", "`fast`", "NBSVM"], rows)
