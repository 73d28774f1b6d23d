"""Fine-tunes with transformers under sentio's settings, for one epoch, and prints the test accuracy.

Arguments: the encoder, the seed, and the train and test files.
"""

import csv
import random
import sys
from collections.abc import Callable
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

BATCH, LAYER_DECAY = 32, 0.9
Rows = list[tuple[str, int]]


def read(path: str) -> Rows:
    with open(path, encoding="utf-8", newline="") as file:
        return [(row["text"], int(row["label"] == "positive")) for row in csv.DictReader(file)]


def stepper(model: Any, steps: int, head_factor: float = 1) -> Callable[[dict[str, torch.Tensor]], None]:
    """What takes one of `steps` training steps on a batch."""

    def rate(parameter: str) -> float:
        layers = model.config.num_hidden_layers
        height = 0 if "embeddings" in parameter else layers
        if ".layer." in parameter:
            height = int(parameter.split(".layer.")[1].split(".")[0]) + 1
        factor = head_factor if parameter.startswith("classifier") else LAYER_DECAY ** (layers - height)
        return float(5e-5 * 768 / model.config.hidden_size * factor)

    groups = [{"params": p, "lr": rate(n), "weight_decay": 0.01 * (p.dim() > 1)} for n, p in model.named_parameters()]
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)

    def step(batch: dict[str, torch.Tensor]) -> None:
        model.train()(**batch).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

    return step


def main() -> None:
    name, seed = sys.argv[1], int(sys.argv[2])
    train, test = map(read, sys.argv[3:])
    torch.manual_seed(seed)
    chance = random.Random(seed)
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name)

    def batches(rows: Rows) -> list[dict[str, torch.Tensor]]:
        """Of like length, which spares PyTorch its padding."""
        ordered = sorted(rows, key=lambda row: len(row[0]) * chance.uniform(0.9, 1.1))
        parts = [list(zip(*ordered[i : i + BATCH], strict=True)) for i in range(0, len(rows), BATCH)]
        chance.shuffle(parts)
        return [{**tokenizer(list(x), padding=True, return_tensors="pt"), "labels": torch.tensor(y)} for x, y in parts]

    def accuracy(rows: Rows) -> float:
        with torch.no_grad():
            right = [model.eval()(**batch).logits.argmax(1) == batch["labels"] for batch in batches(rows)]
        return torch.cat(right).float().mean().item()

    step = stepper(model, len(batches(train)))
    for batch in batches(train):
        step(batch)
    print(accuracy(test))


if __name__ == "__main__":
    main()
