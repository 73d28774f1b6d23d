"""Fine-tuning on a GPU, against PyTorch in bf16 with fused AdamW and batches of like length. Prints a table.

It needs only the program, torch and transformers, since a GPU's host has little else. Each side trains two epochs, of
which the second is timed, and the sides take turns.
"""

import argparse
import csv
import random
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import torch
from harness import ROUNDS, ratio_cell, second_epoch_speed, table, write_csv
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer


def time_pytorch(encoder: str, rows: list[tuple[str, str]], batch: int, length: int) -> float:
    classes = sorted({label for _, label in rows})
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    config = AutoConfig.from_pretrained(encoder, num_labels=len(classes), attention_probs_dropout_prob=0.0)
    model = AutoModelForSequenceClassification.from_pretrained(encoder, config=config).cuda().train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5, fused=True)
    by_length = sorted(rows, key=lambda row: len(row[0]))
    batches = []
    for start in range(0, len(rows), batch):
        texts, labels = zip(*by_length[start : start + batch], strict=True)
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=length, return_tensors="pt").to("cuda")
        batches.append({**inputs, "labels": torch.tensor([classes.index(label) for label in labels]).cuda()})
    random.Random(0).shuffle(batches)

    def epoch() -> float:
        start = time.perf_counter()
        for inputs in batches:
            with torch.autocast("cuda", torch.bfloat16):
                loss = model(**inputs).loss
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        torch.cuda.synchronize()
        return len(rows) / (time.perf_counter() - start)

    epoch()
    return epoch()


def time_sentio(program: Path, encoder: str, rows: list[tuple[str, str]], batch: int, length: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train = write_csv(folder / "train.csv", ("text", "label"), rows)
        valid = write_csv(folder / "valid.csv", ("text", "label"), rows[:2])
        files = ("--train-data", train, "--valid-data", valid, "--model-dir", folder / "model", "--encoder", encoder)
        sizes = ("--batch-size", batch, "--sentence-size", length, "--long-text", "truncate", "--epochs", 2)
        command = (program, "train", *files, *sizes, "--device", "cuda")
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return second_epoch_speed(folder / "model")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("encoder")
    parser.add_argument("cases", nargs="+", help="each FILE:BATCH:LENGTH, where the file has text and label")
    parser.add_argument("--steps", type=int, default=60, help="in an epoch")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    args = parser.parse_args()
    results = []
    for case in args.cases:
        name, batch, length = case.split(":")
        with Path(name).open(encoding="utf-8", newline="") as file:
            rows = [(row["text"], row["label"]) for row in csv.DictReader(file)]
        random.Random(0).shuffle(rows)
        job = (args.encoder, rows[: args.steps * int(batch)], int(batch), int(length))
        turns = [(time_sentio(args.program, *job), time_pytorch(*job)) for _ in range(args.rounds)]
        speeds = [f"{median(side):.0f}" for side in zip(*turns, strict=True)]
        title = f"{Path(name).stem}, batch {batch}, up to {length} tokens"
        results.append([title, *speeds, ratio_cell([ours / theirs for ours, theirs in turns])])
    print(table([torch.cuda.get_device_name(), "sentio, texts/s", "PyTorch, texts/s", "Ratio"], results))


if __name__ == "__main__":
    main()
