"""Writes small, sound inputs for each parser into FOLDER/PARSER/. targets.cpp says how each is laid out."""

import gzip
import io
import json
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import safetensors.torch
import torch

GAP = b"<|>"
TABLE = 'id,review,aspect,stars,offset\n1,"The food, it was great",food,5,4\n2,房间很差,房间,1,0\n'


def joined(*parts):
    return GAP.join(part if isinstance(part, bytes) else part.encode() for part in parts)


def numbers(kind, *values):
    return struct.pack(f"<{len(values)}{kind}", *values)


def tensors():
    return {"a.weight": torch.ones(2, 3), "b": torch.ones(4).half(), "c": torch.arange(2), "none": torch.ones(0)}


def pickles():
    for zipped in (True, False):
        file = io.BytesIO()
        content = {**tensors(), "turned": torch.nn.Parameter(torch.ones(2, 3).t())}
        torch.save(content, file, _use_new_zipfile_serialization=zipped)
        yield file.getvalue()


def arrays(work):
    split = [numbers("i", 1, 2, 1), numbers("q", 0, 2, 3), numbers("i", 0, 1), *[numbers("q", 7, 8)] * 2]
    yield joined("data", "f", '["a","b"]', "u\nx\ny\n", "", *[*split, numbers("i", 0, 1, 0, 1)] * 3)
    origins = numbers("q", *[0, 1, 0, 3, 0, 1] * 9)
    with_texts = ["f", '["a","b"]', "u\nx\ny\n", "", *[*split, numbers("i", 0, 1, 0, 1)] * 4, "x y", origins]
    yield joined("texts", *with_texts)
    columns = {"text_columns": ["t"], "target_column": "a", "offset_column": "", "label_map": ""}
    schema = {"unit": "given_target", "fields": [{"name": "y", "kind": "label"}], **columns}
    yield joined("texts and schema", *with_texts, json.dumps(schema))
    yield joined("ngrams", numbers("Q", 5, 2**63), numbers("i", 1, 2, 3, 4), numbers("q", 9, 9, 9, 9), numbers("q", 4))
    yield (work / "model.work/prepared.npz").read_bytes()


def tokenizers():
    def pipeline(model, normalizer=None, pre_tokenizer=None):
        stages = {"added_tokens": [], "model": model, "normalizer": normalizer, "pre_tokenizer": pre_tokenizer}
        return joined("the éa 好", "tokenizer.json", json.dumps(stages, ensure_ascii=False))

    def field(number, content):
        return bytes([number * 8 + 2, len(content)]) + content

    words = ["[UNK]", "[CLS]", "[SEP]", "the", "th", "##e", "好"]
    printable = [byte for byte in range(256) if chr(byte).isprintable() and byte != 32]
    letters = [*map(chr, printable), *(chr(256 + i) for i in range(256 - len(printable)))]
    byte_pairs = {token: i for i, token in enumerate(["<s>", "</s>", "<unk>", "th", "the", *letters])}
    pieces = [["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -1], ["▁the", -2], ["e", -3]]
    table = numbers("I", 512, *(0x100 | byte if byte == ord("a") else 0 for byte in range(128))) + b"b\0"
    proto = b"".join(field(1, field(1, text.encode()) + b"\x15" + numbers("f", score)) for text, score in pieces)
    yield joined("The", "vocab.txt", "\n".join(words), "tokenizer_config.json", '{"do_lower_case":false}')
    yield joined("the", "vocab.json", json.dumps(byte_pairs, ensure_ascii=False), "merges.txt", "t h\nth e")
    yield joined("the a", "sentencepiece.bpe.model", proto + b"\x1a\x89\x04\x12\x86\x04" + table)
    yield pipeline(
        {"vocab": {word: i for i, word in enumerate(words)}}, {"type": "BertNormalizer"}, {"type": "BertPreTokenizer"}
    )
    yield pipeline({"vocab": byte_pairs, "merges": ["t h", ["th", "e"]]}, None, {"type": "ByteLevel"})
    yield pipeline(
        {"vocab": pieces},
        {"normalizers": [{"type": "Precompiled", "precompiled_charsmap": "BAAAAAAAAAA="}]},
        {"type": "Metaspace"},
    )
    declared = ("config.json", '{"tokenizer_class": "BertTokenizer"}', "added_tokens.json", '{"[MASK]": 7}')
    yield joined("the", "vocab.txt", "\n".join(words), *declared)


def tables(work, sentio):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "gb18030"):
        yield TABLE.encode(encoding)
    yield b"My export\n\nsep=;\ntext;label\r\ngood one;pos\r\nbad one;neg\r\n"
    yield b'[{"text": "good \\ud83d\\ude00", "label": 1, "more": {"a": [null]}}, {"text": "bad", "label": 0}]'
    pages = b'{"page": {"reviews": [{"body": {"text": "so good"}, "label": ["pos"], "by": [{"id": 1}, {"id": 2}]}]}}\n'
    yield pages * 2
    untidy = 'Q1,Q2\nreview,stars\n{"id":1},{"id":2}\nit&amp;#39;s good,★★★½\n系统默认好评,8/10\nTotal,60\n'.encode()
    yield from (untidy, untidy + b"\n", b"it is good@positive\nit is bad@negative\n" * 5)
    yield gzip.compress(pages)
    yield b'{"text": "so bad", "label": "neg", "answer": "reject", "spans": [[0, 2]], "targets_json": [{"a": 1}]}'
    yield b"{'text': 'good one'}\n"
    yield xls()
    yield b"__label__pos good one\n__label__neg bad one\n"
    yield b"the $T$ was good\nfood\n1\nthe $T$ was bad\nwaiter\n-1\n"
    yield (
        b'<sentences><sentence id="1"><text>Good food</text><aspectTerms>'
        b'<aspectTerm term="food" polarity="positive" from="5"/></aspectTerms></sentence></sentences>'
    )
    for name in ("out.xlsx", "out.parquet", "out.jsonl", "out.tsv"):
        subprocess.run([sentio, "predict", "model", "in.csv", "--out", name], cwd=work, check=True, capture_output=True)
        yield (work / name).read_bytes()
    yield stored_zip(work / "out.xlsx")


def xls():
    """Shared, continued and computed texts, numbers, a merged range and a hidden column, in the mini sectors."""

    def record(kind, content=b""):
        return numbers("H", kind, len(content)) + content

    def text(letters):
        return numbers("H", len(letters)) + b"\0" + letters

    start = record(0x809, numbers("H", 0x600, 5))
    shared = record(0x41E, numbers("H", 164) + text(b"0.0%")) + record(0xE0, numbers("H", 0, 164))
    shared += record(0xFC, numbers("I", 2, 2) + text(b"text") + text(b"so good")[:-4]) + record(0x3C, b"\0good")
    sheet_at = len(start) + len(shared) + 17
    book = start + shared + record(0x85, numbers("I", sheet_at) + b"\0\0\1\0S") + record(0x0A) + start
    book += record(0x7D, numbers("H", 1, 1, 0, 0, 1)) + record(0xE5, numbers("H", 1, 1, 2, 1, 1))
    book += record(0xFD, numbers("H", 0, 0, 0, 0, 0)) + record(0xFD, numbers("H", 1, 0, 0, 1, 0))
    book += record(0x27E, numbers("H", 1, 1, 0, 6, 0)) + record(0x06, numbers("H", 2, 0, 0, 0, 0, 0, 0xFFFF))
    book += record(0x207, text(b"so bad")) + record(0x0A)

    def entry(name, child, first, size):
        head = name.encode("utf-16-le").ljust(64, b"\0") + numbers("H", 2 * len(name) + 2, 0)
        return (head + numbers("i", -1, -1, child)).ljust(116, b"\0") + numbers("i", first, size, 0)

    header = b"\xd0\xcf\x11\xe0".ljust(30, b"\0") + numbers("H", 9).ljust(18, b"\0")
    header += numbers("i", 1, 0, 4096, 2, 1, -2, 0, 0)
    directory = entry("Root Entry", 1, 3, 512) + entry("Workbook", -1, 0, len(book))
    sectors = [header, numbers("i", -3, -2, -2, -2), directory, numbers("i", *range(1, 8), -2), book]
    return b"".join(sector.ljust(512, b"\xff") for sector in sectors)


def stored_zip(path):
    """Uncompressed, so that a change reaches the XML."""
    merged = b'</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</sheetData>", merged))
    return copy.getvalue()


def main():
    folder, sentio = Path(sys.argv[1]), sys.argv[2]
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "in.csv").write_text(TABLE)
        job = [sentio, "train", "--train-data", "in.csv", "--model-dir", "model", "--folds", "0"]
        subprocess.run(job, cwd=work, check=True, capture_output=True)
        seeds = {
            "weights": [safetensors.torch.save(tensors(), {"format": "pt"})],
            "pickle": pickles(),
            "npz": arrays(work),
            "tokenizer": tokenizers(),
            "words": ["The food, but 不錯 1@b.cn, 138-0000-0000 http://a.b/c www.d.ef t.cn/x 👍".encode()],
            "word_vectors": [b"the 1 2e-3\nFood -1 0.5\n. . . 1 2\n", "3 2\n好 1 2\nrare 3 4\nnew 5 6\n".encode()],
            "tables": tables(work, sentio),
        }
        for parser, inputs in seeds.items():
            (folder / parser).mkdir(parents=True, exist_ok=True)
            for number, content in enumerate(inputs):
                (folder / parser / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main()
