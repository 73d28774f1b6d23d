"""Trains a per-token tagger of targets with transformers, under sentio's settings. Valid picks the epoch.

Arguments: the encoder, the threads, and the train, valid and test files. Prints F1 on valid and on test, as JSON.
"""

import csv
import json
import random
import sys
from typing import Any

import torch
from fine_tuning_peer import stepper
from transformers import AutoModelForTokenClassification, AutoTokenizer

EPOCHS, IGNORED = 4, -100
Target = tuple[int, int, str]  # start, end, label
Texts = dict[str, set[Target]]


def read(path: str) -> Texts:
    texts: Texts = {}
    with open(path, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            start = int(row["offset"])
            texts.setdefault(row["text"], set()).add((start, start + len(row["target"]), row["label"]))
    return texts


def f1(found: set[Any], gold: set[Any]) -> float:
    return 2 * len(found & gold) / (len(found) + len(gold))


class Tagger:
    """Tags the first token of each word as O, or as B or I with a label."""

    def __init__(self, name: str, labels: list[str]) -> None:
        self.tags = [("O", "")] + [(place, label) for label in labels for place in "BI"]
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForTokenClassification.from_pretrained(name, num_labels=len(self.tags))

    def words(self, encoded: Any, row: int) -> list[tuple[int, int, int]]:
        """Each one's first token, start and end."""
        numbers = sorted({word for word in encoded.word_ids(row) if word is not None})
        return [(encoded.word_to_tokens(row, word).start, *encoded.word_to_chars(row, word)) for word in numbers]

    def batch(self, texts: list[str], gold: Texts) -> dict[str, torch.Tensor]:
        encoded = self.tokenizer(texts, padding=True, return_tensors="pt")
        tags = torch.full_like(encoded["input_ids"], IGNORED)
        for row, text in enumerate(texts):
            for token, start, end in self.words(encoded, row):
                over = [(first, label) for first, last, label in sorted(gold[text]) if start < last and end > first]
                tags[row, token] = self.tags.index(("I" if start > over[0][0] else "B", over[0][1])) if over else 0
        return {**encoded, "labels": tags}

    def find(self, texts: list[str]) -> set[tuple[str, int, int, str]]:
        encoded = self.tokenizer(texts, padding=True, return_tensors="pt")
        with torch.no_grad():
            best = self.model.eval()(**encoded).logits.argmax(2).tolist()
        found: list[tuple[str, int, int, str]] = []
        for row, text in enumerate(texts):
            before = "O"
            for token, start, end in self.words(encoded, row):
                place, label = self.tags[best[row][token]]
                if place == "I" and before != "O":
                    found[-1] = (text, found[-1][1], end, found[-1][3])
                elif place != "O":
                    found.append((text, start, end, label))
                before = place
        return set(found)

    def score(self, texts: Texts) -> dict[str, float]:
        ordered = sorted(texts, key=len)
        found = {one for i in range(0, len(ordered), 32) for one in self.find(ordered[i : i + 32])}
        gold = {(text, *target) for text, targets in texts.items() for target in targets}
        return {"spans": f1({one[:3] for one in found}, {one[:3] for one in gold}), "labelled_spans": f1(found, gold)}


def main() -> None:
    torch.set_num_threads(int(sys.argv[2]))
    torch.manual_seed(1)
    chance = random.Random(1)
    train, valid, test = map(read, sys.argv[3:])
    tagger = Tagger(sys.argv[1], sorted({target[2] for targets in train.values() for target in targets}))
    size = min(16, max(8, len(train) // 150))
    starts = list(range(0, len(train), size))
    step = stepper(tagger.model, EPOCHS * len(starts), head_factor=10)
    best: tuple[dict[str, float], Any] = ({"labelled_spans": -1}, None)
    for _ in range(EPOCHS):
        ordered = sorted(train, key=lambda text: len(text) * chance.uniform(0.8, 1.2))
        for start in chance.sample(starts, len(starts)):
            step(tagger.batch(ordered[start : start + size], train))
        if (score := tagger.score(valid))["labelled_spans"] >= best[0]["labelled_spans"]:
            best = (score, {name: value.clone() for name, value in tagger.model.state_dict().items()})
    tagger.model.load_state_dict(best[1])
    print(json.dumps({"valid": best[0], "test": tagger.score(test)}))


if __name__ == "__main__":
    main()
