"""Two ranks of one thread against one, on the same global batch."""

import json
import shutil

from harness import SENTIO, Bench, run, table
from pretrained import MINI

CASES = (
    ("`preset = article`, waimai", "waimai", ("--preset", "article", "--epochs", 2)),
    ("`preset = article`, imdb", "imdb", ("--preset", "article", "--max-steps", 100)),
    ("MiniLM, sst2", "sst2", ("--encoder", MINI, "--max-steps", 60)),
    ("The default, shopping", "shopping", ("--epochs", 1)),
)


def time_ranks(bench: Bench, ranks: int, name: str, flags: tuple[object, ...]) -> tuple[float, float, str]:
    """Texts per second in the steps, seconds for the whole command once the data is prepared, and the log."""
    folder = bench.folder("ranks")
    shutil.rmtree(folder, ignore_errors=True)
    settings = (SENTIO.parent / "CMakeCache.txt").read_text()
    mpirun = settings.split("MPIEXEC_EXECUTABLE:FILEPATH=")[1].splitlines()[0]
    job = (*bench.data_flags(name), "--model-dir", folder, "--threads", 1, *flags)
    run(SENTIO, "prepare", *job)
    done = run(mpirun, "-n", ranks, SENTIO.with_name("sentio-mpi"), "train", *job)
    lines = [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]
    seconds = sum(line["texts"] / line["texts_per_second"] for line in lines)
    return sum(line["texts"] for line in lines) / seconds, done.seconds, done.log


def measure(bench: Bench) -> str:
    rows = []
    for title, name, flags in CASES:
        (one, one_seconds, _), (two, two_seconds, log) = (time_ranks(bench, ranks, name, flags) for ranks in (1, 2))
        sent = int(log.split("sent about ")[1].split()[0])
        rows.append(
            [
                title,
                f"{one:.0f}",
                f"{two:.0f}",
                f"**{two / one:.2f}×**",
                f"{one_seconds / two_seconds:.2f}×",
                f"{sent:,}",
            ]
        )
    return table(
        ["Case", "One rank, texts/s", "Two ranks", "Ratio", "Whole command", "Bytes sent per rank and step"], rows
    )
