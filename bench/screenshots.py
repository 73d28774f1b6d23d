"""Draws reviews as phone screenshots, and checks that each gets the label of its typed text."""

import random
import re
import sys
from pathlib import Path

from harness import Bench, sentio, table, write_csv
from PIL import Image, ImageDraw, ImageFont

FONT = Path(sys.prefix) / "fonts/NotoSansCJKsc-VF.ttf"
COUNT = 100


def font_of(size: float, weight: str = "Regular") -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(FONT, round(size))
    font.set_variation_by_name(weight)
    return font


def wrapped(text: str, font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    lines = [""]
    for piece in re.findall(r"[!-~]+ *|.", text):
        if lines[-1] and font.getlength(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return lines


def draw_review(text: str, chance: random.Random) -> Image.Image:
    """A status bar, an avatar, stars and a date above the review, light or dark, at one of three densities."""
    scale = chance.choice([1.5, 2, 3])
    ground, ink, soft = chance.choice(
        [("#fff", "#222", "#888"), ("#f4f4f6", "#333", "#999"), ("#17181c", "#e6e6e6", "#888")]
    )
    font, small = font_of(chance.choice([15, 16, 17]) * scale), font_of(12 * scale)
    lines = wrapped(text, font, 343 * scale)
    image = Image.new("RGB", (round(375 * scale), round(max(667, 150 + 25 * len(lines)) * scale)), ground)
    pen = ImageDraw.Draw(image)

    def at(*points: float) -> tuple[float, ...]:
        return tuple(scale * point for point in points)

    def write(x: float, y: float, words: str, colour: str, style: ImageFont.FreeTypeFont) -> None:
        pen.text((scale * x, scale * y), words, colour, style)

    write(20, 6, f"{chance.randint(7, 23)}:{chance.randint(0, 59):02}", ink, font_of(13 * scale, "Medium"))
    write(282, 7, f"5G {chance.randint(10, 99)}%", ink, small)
    pen.rounded_rectangle(at(336, 11, 358, 21), 2 * scale, ink)
    pen.ellipse(at(16, 52, 52, 88), chance.choice(["#8fb3e8", "#f0b27a", "#a9dfbf"]))
    write(62, 50, "★" * chance.randint(1, 5), "#f5a623", small)
    write(62, 70, f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}", soft, small)
    for number, line in enumerate(lines):
        write(16, 104 + 25 * number, line, ink, font)
    return image


def agreement(bench: Bench, name: str, split: str) -> list[object]:
    chance = random.Random(0)
    texts = [text for text, _ in chance.sample(bench.rows(name, split), COUNT)]
    folder = bench.folder("screenshots", name, split)
    folder.mkdir(exist_ok=True)
    for number, text in enumerate(texts):
        draw_review(text, chance).save(folder / f"{number}.{chance.choice(['png', 'jpg'])}", quality=85)
    model = bench.default_model(name)
    typed = sentio("predict", model, write_csv(bench.scratch / "typed.csv", ["text"], zip(texts)), "--json")
    read = sentio("predict", model, folder, "--json")
    same = sum(a["label"] == b["label"] for a, b in zip(typed.json_lines(), read.json_lines(), strict=True))
    return [name, f"{same} of {COUNT}", f"{read.seconds / COUNT:.2f}"]


def measure(bench: Bench) -> str:
    rows = [agreement(bench, name, "test") for name in ("waimai", "sst2")]
    return table(["Set", "Same label as typed", "Seconds for each"], rows)
