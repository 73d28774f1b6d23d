"""Measures sentio beside its peers, and rewrites each part's table in docs/performance.md."""

import argparse
import re
import tempfile
from pathlib import Path

import accuracy
import extraction
import fine_tuning_speed
import prediction
import pretrained
import ranks
import reading
import screenshots
import serving
import starter
import targeted
import throughput
import training_speed
import trust
from harness import PROJECT, Bench

PARTS = {
    "speed": training_speed.measure,
    "accuracy": accuracy.measure_default,
    "article": accuracy.measure_article,
    "throughput": throughput.measure,
    "trust": trust.measure,
    "reading": reading.measure,
    "fine-tuning-speed": fine_tuning_speed.measure,
    "starter": starter.measure_accuracy,
    "starter-speed": starter.measure_speed,
    "tokenizing": pretrained.measure_tokenizing,
    "few-rows": pretrained.measure_few_rows,
    "fine-tuning": pretrained.measure_accuracy,
    "parity": pretrained.measure_parity,
    "serving": serving.measure_speed,
    "endurance": serving.measure_endurance,
    "screenshots": screenshots.measure,
    "prediction": prediction.measure,
    "student": prediction.measure_student,
    "int8": prediction.measure_int8,
    "start-up": prediction.measure_start,
    "targeted": targeted.measure_accuracy,
    "target-choice": targeted.measure_choice,
    "scores": targeted.measure_scores,
    "aen-speed": targeted.measure_speed,
    "word-vectors": targeted.measure_word_vectors,
    "extraction": extraction.measure_accuracy,
    "extraction-speed": extraction.measure_speed,
    "ranks": ranks.measure,
}


def record(part: str, text: str) -> None:
    page = PROJECT / "docs/performance.md"
    place = re.compile(f"(<!-- {part} -->\n).*?(<!-- end -->)", re.DOTALL)
    page.write_text(place.sub(lambda found: found[1] + text + found[2], page.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", choices=list(PARTS))
    parser.add_argument(
        "--suite", type=Path, default=PROJECT / "../shared/data/suite", help="NAME/SPLIT.csv.xz, beside targeted/"
    )
    parser.add_argument("--peers", type=Path, default=PROJECT / "../shared/peers", help="the peers' scripts")
    parser.add_argument("--keep", type=Path, help="a folder for the models, so that another run need not train them")
    parser.add_argument("--compile", action="store_true", help="try torch.compile too, which takes minutes a case")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.suite, args.peers, args.keep or Path(scratch), args.compile)
        bench.scratch.mkdir(parents=True, exist_ok=True)
        for part in [part for part in PARTS if part in args.parts or not args.parts]:
            text = PARTS[part](bench)
            print(text, flush=True)
            record(part, text)


if __name__ == "__main__":
    main()
