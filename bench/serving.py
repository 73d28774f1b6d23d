"""The server: its speed under wrk, and how it bears a long mixed load."""

import http.client
import json
import random
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import PROJECT, SENTIO, THREADS, Bench, run, sentio, table
from pretrained import HUB_MODEL

ENDURANCE_SECONDS = 600
NONSENSE = [b"\x00\xff\r\n\r\n", b"GET / HTTP/9\r\n\r\n", b"POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return int(taken.getsockname()[1])


def post(port: int, path: str, body: bytes) -> tuple[int, bytes]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, response.read()


@contextmanager
def running(port: int, *command: object) -> Iterator[int]:
    """Gives the server's process number, once it answers."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                try:
                    post(port, "/predict", b'{"inputs": "ready?"}')
                    break
                except ConnectionError:
                    time.sleep(0.1)
            yield server.pid
        finally:
            server.kill()


def load(bench: Bench, name: str, address: str, connections: int, seconds: int) -> Any:
    bodies = bench.scratch / f"{name}_requests.jsonl"
    bodies.write_text("".join(json.dumps({"inputs": text}) + "\n" for text, _ in bench.rows(name, "test")))
    options = ("-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s", "-s", PROJECT / "bench/requests.lua")
    figures = json.loads(run("wrk", *options, address, "--", bodies).out.splitlines()[-1])
    if figures["errors"]:
        sys.exit(f"{address}: {figures['errors']} requests failed")
    return figures


def measure_speed(bench: Bench) -> str:
    def row(title: str, name: str, port: int, paths: list[str], seconds: int) -> list[str]:
        def best(connections: int) -> Any:
            tries = [load(bench, name, f"http://127.0.0.1:{port}{path}", connections, seconds) for path in paths]
            return max(tries, key=lambda figures: figures["per_second"])

        one, many = best(1), best(64)
        return [
            title,
            f"{many['per_second']:.0f}",
            f"{many['p99']:.1f}",
            f"{one['per_second']:.0f}",
            f"{one['p50']:.2f}",
        ]

    rows = []
    for title, name, model, flags in (
        ("Default model, waimai", "waimai", bench.default_model("waimai"), []),
        ("Default model, imdb", "imdb", bench.default_model("imdb"), []),
        ("DistilBERT, sst2", "sst2", HUB_MODEL, []),
        ("The same, in int8", "sst2", HUB_MODEL, ["--precision", "int8"]),
    ):
        port = free_port()
        with running(port, SENTIO, "serve", model, "--port", port, "--threads", THREADS, *flags):
            rows.append(row(title, name, port, ["/predict"], 5))
    port = free_port()
    with running(port, sys.executable, PROJECT / "bench/serving_peer.py", HUB_MODEL, port, THREADS):
        rows.append(row("The same, FastAPI and a pipeline", "sst2", port, ["/predict", "/threads"], 8))
    header = ["Server", "Requests/s, 64 clients", "Their p99, ms", "Requests/s, one client", "Its p50, ms"]
    ratio = float(rows[2][1]) / float(rows[4][1])
    return table(header, rows) + f"\nWith 64 clients and fp32, sentio answers **{ratio:.1f}×** as many as FastAPI.\n"


def misbehave(port: int, body: bytes, chance: random.Random) -> None:
    whole = b"POST /predict HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    with socket.create_connection(("127.0.0.1", port)) as client:
        client.sendall(chance.choice([whole, whole[: chance.randrange(len(whole))], *NONSENSE]))
        if chance.random() < 0.5:  # end with a reset
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, bytes([1, 0, 0, 0, 0, 0, 0, 0]))


def measure_endurance(bench: Bench) -> str:
    model, port, sheet = bench.default_model("waimai"), free_port(), bench.file("waimai", "test")
    texts = [text for text, _ in bench.rows("waimai", "test")]
    scores = [line["scores"] for line in sentio("predict", model, sheet, "--json").json_lines()]
    end = time.monotonic() + ENDURANCE_SECONDS

    def client(seed: int) -> Counter[str]:
        chance, seen = random.Random(seed), Counter[str]()
        while time.monotonic() < end:
            rows = chance.sample(range(len(texts)), chance.choice([1, 1, 1, 32]))
            body = json.dumps({"inputs": [[texts[row]] for row in rows]}).encode()
            kind = chance.choices(["sound", "malformed", "dropped", "upload"], [700, 150, 148, 2])[0]
            seen[kind] += 1
            if kind == "dropped":
                misbehave(port, body, chance)
            elif kind == "sound":
                status, reply = post(port, "/predict", body)
                answers = zip(rows, json.loads(reply), strict=True) if status == 200 else None
                seen["wrong"] += not answers or any(
                    abs(scores[i][a[0]["label"]] - a[0]["score"]) > 1e-5 for i, a in answers
                )
            else:
                path = chance.choice(["/predict", "/", "/message", "/workbench/analyse", "/workbench/score"])
                broken = bytes(byte if chance.random() < 0.98 else chance.randrange(256) for byte in body[:300])
                status, _ = post(
                    port, *(("/workbench/table", sheet.read_bytes()) if kind == "upload" else (path, broken))
                )
                seen["failed"] += status >= 500 or status == 424
            time.sleep(0.05)
        return seen

    with (
        running(port, SENTIO, "serve", model, "--port", port, "--threads", THREADS) as pid,
        ThreadPoolExecutor(16) as pool,
    ):
        clients = [pool.submit(client, seed) for seed in range(16)]
        megabytes = []
        for _ in range(10):
            time.sleep(ENDURANCE_SECONDS / 10)
            megabytes.append(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) // 256)
        seen = sum((one.result() for one in clients), Counter[str]())
    return (
        f"In {ENDURANCE_SECONDS // 60} minutes, 16 clients sent {seen['sound']:,} sound requests, "
        f"{seen['malformed']:,} malformed ones and {seen['upload']:,} files, and dropped {seen['dropped']:,} "
        f"connections. {seen['wrong']} answers were wrong or missing, and {seen['failed']} were server errors. "
        f"Memory, each minute: {', '.join(map(str, megabytes))} MB.\n"
    )
