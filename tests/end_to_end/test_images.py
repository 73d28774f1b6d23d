import struct
import zlib

import pytest
from support import draw_text, need_module, read_rows, sentio

CHINESE_LINES = ["味道非常不错，送餐速度", "也很快，下次还会再来"]
ENGLISH_LINES = ["The room was dirty and the", "staff were not helpful at all."]


def test_every_format_gives_the_text_as_typed(sample_model, tmp_path):
    folder = tmp_path / "shots"
    folder.mkdir()
    for number, form in enumerate(["PNG", "JPEG", "WEBP", "BMP", "TIFF"]):
        lines = ["9:41             80%", *(ENGLISH_LINES if number % 2 else CHINESE_LINES)]
        draw_text(folder / f"{number}.txt", lines, dark=number > 2, format=form)
    done = sentio("predict", sample_model, folder, "--out", tmp_path / "read.csv")
    texts = [row["text"].replace(",", "，") for row in read_rows(tmp_path / "read.csv")]
    assert texts == ["".join(CHINESE_LINES), " ".join(ENGLISH_LINES)] * 2 + ["".join(CHINESE_LINES)]
    assert "left out, as no part of a review: 9:41" in done.stderr
    typed = sentio("predict", sample_model, "--text", " ".join(ENGLISH_LINES))
    assert sentio("predict", sample_model, folder / "1.txt").stdout == typed.stdout


def test_a_photo_is_turned_as_its_exif_says(sample_model, tmp_path):
    image = need_module("PIL.Image")
    upright = image.open(draw_text(tmp_path / "upright.png", ENGLISH_LINES))
    # What a camera would have saved, for the orientations 2 to 8.
    turns = ["FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_90", "TRANSVERSE", "ROTATE_270"]
    cases = [*((orientation, "jpg") for orientation in range(2, 9)), (6, "png"), (6, "webp"), (6, "tiff")]
    folder = tmp_path / "photos"
    folder.mkdir()
    for orientation, extension in cases:
        exif = image.Exif()
        exif[0x112] = orientation
        turned = upright.transpose(image.Transpose[turns[orientation - 2]])
        turned.save(folder / f"{orientation}.{extension}", exif=exif)
    sentio("predict", sample_model, folder, "--out", tmp_path / "read.csv")
    assert [row["text"] for row in read_rows(tmp_path / "read.csv")] == [" ".join(ENGLISH_LINES)] * len(cases)


@pytest.mark.parametrize("cause", ["no Chinese or English text", "over the limit", "damaged", "several pages"])
def test_an_image_that_cannot_be_read_gets_its_cause(cause, sample_model, tmp_path):
    path = draw_text(tmp_path / "shot.png", [] if cause.startswith("no") else ENGLISH_LINES)
    png = path.read_bytes()
    if cause == "over the limit":
        header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png[24:29]
        path.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    if cause == "damaged":
        path.write_bytes(png[:200])
    if cause == "several pages":
        page = need_module("PIL.Image").open(path).copy()
        page.save(path, "TIFF", save_all=True, append_images=[page])
    assert cause in sentio("predict", sample_model, path, status=2).stderr
