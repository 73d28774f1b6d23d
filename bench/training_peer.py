"""Times PyTorch fine-tuning an encoder on a sample of a set, and prints the texts per second.

The set is put in batches of like length, and the sample is every so many of those, so it has the set's mix of lengths
and no more padding. Its rows are written out, for the other side to train on.
"""

import argparse
import importlib
import math
import sys
from pathlib import Path

import torch
from harness import THREADS, write_csv


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("peers", "set", "sample"):
        parser.add_argument(name, type=Path)
    parser.add_argument("encoder")
    for name in ("batch", "length", "batches"):
        parser.add_argument(name, type=int)
    parser.add_argument("--bf16", action="store_true")
    parser.add_argument("--compile", action="store_true")
    args = parser.parse_args()
    sys.path.insert(0, str(args.peers))
    peer = importlib.import_module("train_speed")
    torch.set_num_threads(THREADS)

    texts, labels = peer.read_split(args.set, "train")
    classes = sorted(set(labels))
    model, ids = peer.model_and_ids(args, texts, len(classes))
    by_length = sorted(range(len(texts)), key=lambda row: len(ids[row]))
    stride = len(texts) // args.batches
    groups = [by_length[start : start + args.batch] for start in range(stride // 2, stride * args.batches, stride)]
    write_csv(args.sample, ("text", "label"), ((texts[row], labels[row]) for group in groups for row in group))
    batches = [[(ids[row], classes.index(labels[row])) for row in group] for group in groups]

    if args.compile:
        model = torch.compile(model, dynamic=True)
    if args.bf16 or args.compile:  # these make a kernel for each new shape
        peer.texts_per_second(model, batches, 0, math.inf, args.bf16)
    warm_up = [batches[0]] * peer.WARM_UP_STEPS
    print(peer.texts_per_second(model, warm_up + batches, 0, math.inf, args.bf16))


if __name__ == "__main__":
    main()
