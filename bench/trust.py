"""Whether the scores, the marks, the explanations and the audit can be believed."""

import random
from statistics import mean
from typing import Any

from harness import Bench, sentio, table, write_csv

TARGET = 0.97
WORDS_REMOVED = 3


def marked_rows(bench: Bench, name: str) -> list[str]:
    flags = ("--json", "--target-accuracy", TARGET)
    answers = sentio("predict", bench.default_model(name), bench.file(name, "test"), *flags).json_lines()
    pairs = zip(answers, bench.rows(name, "test"), strict=True)
    unmarked = [answer["label"] == label for answer, (_, label) in pairs if not answer["needs_review"]]
    return [f"{1 - len(unmarked) / len(answers):.1%}", f"{mean(unmarked):.2%}" if unmarked else "none left"]


def removed_words(bench: Bench, name: str) -> list[str]:
    """How far the answer's score falls without the top words, and without as many random ones."""

    def predict(texts: list[str], *flags: str) -> list[Any]:
        data = write_csv(bench.scratch / "texts.csv", ("id", "text"), enumerate(texts))
        return sentio("predict", bench.default_model(name), data, "--json", *flags).json_lines()

    def without(text: str, spans: list[tuple[int, int]]) -> str:
        gone = {place for start, length in spans for place in range(start, start + length)}
        return "".join(" " if place in gone else letter for place, letter in enumerate(text)) + " ."

    def random_span(text: str, length: int) -> tuple[int, int]:
        """An English word, or as many Chinese characters as the top word had."""
        start = chance.randrange(len(text))
        if name != "imdb":
            return start, length
        start = text.rfind(" ", 0, start) + 1
        return start, (text + " ").index(" ", start + 1) - start

    chance = random.Random(0)
    texts = chance.sample([text for text, _ in bench.rows(name, "test") if len(text) >= 20], 500)
    answers = predict(texts, "--explain")
    supporting = [[word for word in answer["explanation"] if word["weight"] > 0] for answer in answers]
    top = [[(word["offset"], len(word["word"])) for word in words[:WORDS_REMOVED]] for words in supporting]
    others = [[random_span(text, length) for _, length in spans] for text, spans in zip(texts, top, strict=True)]
    falls = []
    for spans in (top, others):
        pairs = zip(answers, predict(list(map(without, texts, spans))), strict=True)
        falls.append(mean(old["scores"][old["label"]] - new["scores"][old["label"]] for old, new in pairs))
    return [f"{fall:.3f}" for fall in falls]


def flipped_labels(bench: Bench) -> str:
    reviews = bench.rows("shopping", "train")
    flipped = set(random.Random(0).sample(range(len(reviews)), len(reviews) // 20))
    other = {"positive": "negative", "negative": "positive"}
    rows = [
        (" ".join(text.split()), other[label] if i in flipped else label) for i, (text, label) in enumerate(reviews)
    ]
    done = sentio("audit", write_csv(bench.scratch / "flipped.csv", ("text", "label"), rows), "--json")
    found = sum(finding["line"] - 2 in flipped for finding in done.json_lines()[:1000])
    return (
        f"With 5% of shopping's training labels flipped, {found} of the first 1,000 rows that `audit` lists are "
        f"flipped ones. It takes {done.seconds:.0f} s.\n"
    )


def measure(bench: Bench) -> str:
    rows = []
    for name in ("waimai", "shopping", "imdb"):
        error = bench.evaluate(bench.default_model(name), name, "test")["calibration"]["expected_calibration_error"]
        rows.append([name, f"{error:.3f}", *marked_rows(bench, name), *removed_words(bench, name)])
    header = ["Set", "Calibration error", f"Marked, for a target of {TARGET}", "Accuracy of the rest"]
    header += [f"Fall in score without the top {WORDS_REMOVED} words", "Without random ones"]
    return table(header, rows) + "\n" + flipped_labels(bench)
