"""Runs the program as a user would."""

import csv
import http.client
import importlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PROGRAM = os.environ["SENTIO"]
PROJECT = Path(__file__).resolve().parents[2]
ENGLISH = PROJECT / "train_data/reviews_en.csv"
CHINESE = PROJECT / "train_data/reviews_zh.csv"


def missing(what):
    """Skips the test, except in CI, which must have everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        missing(name)


def build_setting(name):
    lines = Path(PROGRAM).with_name("CMakeCache.txt").read_text().splitlines()
    return next(line.partition("=")[2] for line in lines if line.startswith(f"{name}:"))


def sentio(*arguments, status=0, **options):
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=600, **options
    )
    assert done.returncode == status, done.stderr
    return done


def start(*arguments):
    return subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def call(address, method, path, body=None, headers=None):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=20)
    connection.request(method, path, body, headers or {})
    response = connection.getresponse()
    return response.status, response.read()


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def draw_text(path, lines, dark=False, **options):
    """Saves a screenshot of these lines."""
    font = Path(sys.prefix) / "fonts/NotoSansCJKsc-VF.ttf"
    if not font.exists():
        missing("conda-forge's font-ttf-noto-cjk")
    font = need_module("PIL.ImageFont").truetype(font, 32)
    font.set_variation_by_name("Regular")
    image = need_module("PIL.Image").new("RGB", (750, 400), "#111" if dark else "#fff")
    need_module("PIL.ImageDraw").Draw(image).text(
        (30, 30), "\n".join(lines), "#eee" if dark else "#222", font, spacing=18
    )
    image.save(path, **options)
    return path


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return result


def read_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
