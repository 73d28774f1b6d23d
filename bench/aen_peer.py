"""AEN with learned embeddings in plain PyTorch. Prints the rows that it trains on in a second.

Arguments: the train file, the rows in a batch, and the threads. Batches are of like length, the pairs of the concat
score are not built, and Adam is fused.
"""

import csv
import random
import re
import sys
import time

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

WIDTH, HEADS, SECONDS = 300, 8, 10
HEAD_WIDTH = WIDTH // HEADS


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.key, self.query = nn.Linear(WIDTH, HEADS * HEAD_WIDTH), nn.Linear(WIDTH, HEADS * HEAD_WIDTH)
        self.w = nn.Parameter(torch.randn(2, HEAD_WIDTH) / HEAD_WIDTH**0.5)
        self.out = nn.Sequential(nn.Linear(HEADS * HEAD_WIDTH, WIDTH), nn.Dropout(0.1))

    def forward(self, keys: Tensor, queries: Tensor, is_key: Tensor) -> Tensor:
        k = self.key(keys).unflatten(2, (HEADS, -1)).transpose(1, 2)
        q = self.query(queries).unflatten(2, (HEADS, -1)).transpose(1, 2)
        scores = torch.tanh((k @ self.w[0])[:, :, None] + (q @ self.w[1])[..., None])
        weights = scores.masked_fill(~is_key[:, None, None], -torch.inf).softmax(-1)
        return self.out((weights @ k).transpose(1, 2).flatten(2))


class Aen(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Embedding(words, WIDTH), nn.Dropout(0.1))
        self.intra, self.inter, self.specific = Attention(), Attention(), Attention()
        self.pct = nn.ModuleList(
            nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ELU(), nn.Linear(WIDTH, WIDTH)) for _ in "ct"
        )
        self.head = nn.Linear(3 * WIDTH, 3)

    def forward(self, context: Tensor, target: Tensor) -> Tensor:
        def mean(states: Tensor, tokens: Tensor) -> Tensor:
            return (states * (tokens > 0)[..., None]).sum(1) / (tokens > 0).sum(1, keepdim=True)

        c, t = self.embed(context), self.embed(target)
        hc = self.pct[0](self.intra(c, c, context > 0))
        ht = self.pct[1](self.inter(c, t, context > 0))
        hs = self.specific(hc, ht, context > 0)
        return self.head(torch.cat([mean(hc, context), mean(ht, target), mean(hs, target)], 1))


def main() -> None:
    size = int(sys.argv[2])
    torch.set_num_threads(int(sys.argv[3]))
    numbers: dict[str, int] = {}

    def encode(text: str) -> Tensor:
        words = re.findall(r"[a-z0-9]+(?:'[a-z]+)?|\S", text.lower())[:64]
        return torch.tensor([numbers.setdefault(word, len(numbers) + 1) for word in words])

    with open(sys.argv[1], encoding="utf-8", newline="") as file:
        labels = ["negative", "neutral", "positive"]
        rows = [
            (encode(row["text"]), encode(row["target"]), labels.index(row["label"])) for row in csv.DictReader(file)
        ]
    rows.sort(key=lambda row: len(row[0]))
    parts = [list(zip(*rows[i : i + size], strict=True)) for i in range(0, len(rows), size)]
    batches = [(pad_sequence(list(c), True), pad_sequence(list(t), True), torch.tensor(y)) for c, t, y in parts]
    model = Aen(len(numbers) + 1)
    optimizer = torch.optim.Adam(model.parameters(), 1e-3, weight_decay=2e-5, fused=True)
    torch.set_flush_denormal(True)

    def epoch() -> None:
        for context, target, gold in random.sample(batches, len(batches)):
            nn.functional.cross_entropy(model(context, target), gold, label_smoothing=0.2).backward()
            optimizer.step()
            optimizer.zero_grad()

    epoch()
    start, done = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        epoch()
        done += len(rows)
    print(done / (time.perf_counter() - start))


if __name__ == "__main__":
    main()
