"""Reading each format, against pandas."""

import random
import sys
from pathlib import Path

from harness import PROBES, Bench, run, sentio, table

# Libraries are loaded before the clock starts, on both sides.
PANDAS = """
import sys, time, openpyxl, pandas, pyarrow.dataset, pyarrow.parquet
path, start = sys.argv[1], time.perf_counter()
rows = len({})
print(rows, time.perf_counter() - start)
"""
READERS = {
    "csv": "pandas.read_csv(path)",
    "tsv": "pandas.read_csv(path, sep='\\t')",
    "jsonl": "pandas.read_json(path, lines=True)",
    "json": "pandas.read_json(path)",
    "parquet": "pandas.read_parquet(path)",
    "xlsx": "pandas.read_excel(path)",
}


def write_files(bench: Bench, count: int) -> Path:
    """Chinese and English reviews with an id, a shop and a label, in every format."""
    import pandas

    reviews = random.Random(0).choices(bench.rows("waimai", "train") + bench.rows("sst2", "train"), k=count)
    rows = [(i, f"shop {i % 97}", f"{text} {i}", label) for i, (text, label) in enumerate(reviews)]
    frame, stem = pandas.DataFrame(rows, columns=["id", "shop", "text", "label"]), bench.scratch / "reviews"
    frame.to_csv(f"{stem}.csv", index=False)
    frame.to_csv(f"{stem}.tsv", index=False, sep="\t")
    frame.to_json(f"{stem}.jsonl", orient="records", lines=True, force_ascii=False)
    frame.to_json(f"{stem}.json", orient="records", force_ascii=False)
    frame.to_parquet(f"{stem}.parquet")
    # pandas takes minutes to write a workbook this large. This one has the four answer columns too.
    sentio("predict", bench.train("waimai", "--num-layers", 0)[0], f"{stem}.parquet", "--out", f"{stem}.xlsx")
    return stem


def time_reader(count: int, *command: object) -> tuple[float, float]:
    """The best of up to three runs: seconds and peak megabytes."""
    runs = [run(*command)]
    while len(runs) < 3 and runs[0].seconds < 2:
        runs.append(run(*command))
    assert all(int(done.out.split()[-2]) == count for done in runs)
    return min((float(done.out.split()[-1]), done.megabytes) for done in runs)


def measure(bench: Bench) -> str:
    rows = []
    for count in (100_000, 1_000_000):
        stem = write_files(bench, count)
        for suffix, reader in READERS.items():
            ours = time_reader(count, PROBES / "read_rows", f"{stem}.{suffix}")
            theirs = time_reader(count, sys.executable, "-c", PANDAS.format(reader), f"{stem}.{suffix}")
            speeds = f"{ours[0]:.3f}", f"{theirs[0]:.3f}", f"**{theirs[0] / ours[0]:.1f}×**"
            rows.append([suffix, f"{count:,}", *speeds, f"{ours[1]:.0f} / {theirs[1]:.0f}"])
    return table(["Format", "Rows", "sentio, s", "pandas, s", "Ratio", "Peak MB, sentio / pandas"], rows)
