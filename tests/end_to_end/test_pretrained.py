"""sentio against transformers: the same tokens, the same logits, and models handed back."""

import csv
import json
import lzma
import os
import pickle
import shutil
import signal

import pytest
from pretrained_models import BYTE_PAIR, FAMILIES, SENTENCE_PIECE, WORD_PIECE, hub_file, tiny_model, tokenizer_of
from support import CHINESE, ENGLISH, PROJECT, call, json_lines, missing, need_module, read_rows, sentio, start

ODD_TEXTS = [
    "👍🏽 👨‍👩‍👧 ❤️ 🇨🇳 ‼️",
    "café nai\u0308ve Ångström İstanbul ΟΔΟΣ Straße 한국어 ｶﾞ ﬁn ㍿ ½",
    "ＧＯＯＤ！　１００％，ｅ\u0301 $5+3^2 a▁b",
    "a\x07b\x0bc\x85d\u200be\ufefff\ue000g\u00a0h\u2028i\tj\r\nk",
    "  two  spaces   and\n\n they'll 'RE it's !!!!!!! ........ ",
    "x" * 120 + " 𠀀𫠠 \U00010ffd\U00010ffe",
]
TEXTS = ["The room was spotless, and I'd go again!", "难吃，再也不点了", "so-so", *ODD_TEXTS[:3]]


def write_texts(path, texts):
    path.write_text("".join(json.dumps({"text": text, "label": "ab"[i % 2]}) + "\n" for i, text in enumerate(texts)))
    return path


@pytest.fixture
def check_logits(serve):
    def check(name, model=None):
        transformers = need_module("transformers")
        model = model or transformers.AutoModelForSequenceClassification.from_pretrained(name)
        inputs = transformers.AutoTokenizer.from_pretrained(name)(TEXTS, padding=True, return_tensors="pt")
        expected = model.float()(**inputs).logits.tolist()
        body = json.dumps({"inputs": [[text] for text in TEXTS], "raw_scores": True})
        for answer, logits in zip(json.loads(call(serve(name), "POST", "/predict", body)[1]), expected, strict=True):
            ours = {one["label"]: one["score"] for one in answer}
            assert [ours[model.config.id2label[i]] for i in range(len(logits))] == pytest.approx(logits, abs=1e-4)

    return check


@pytest.mark.parametrize(
    ("model", "files"),
    [
        (WORD_PIECE, ["tokenizer.json"]),
        (WORD_PIECE, ["vocab.txt"]),
        ("google-bert/bert-base-chinese", ["vocab.txt", "tokenizer_config.json"]),
        (BYTE_PAIR, ["tokenizer.json"]),
        (BYTE_PAIR, ["vocab.json", "merges.txt"]),
        (SENTENCE_PIECE, ["tokenizer.json"]),
        (SENTENCE_PIECE, ["sentencepiece.bpe.model"]),
        ("sentence-transformers/all-MiniLM-L6-v2", ["tokenizer.json", "tokenizer_config.json"]),
        ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", ["tokenizer.json", "tokenizer_config.json"]),
    ],
)
def test_token_ids_are_those_of_transformers(model, files, tmp_path):
    suite = sorted((PROJECT / "../shared/data/suite").glob("*/valid.csv.xz")) or missing("../shared/data")
    texts = list(ODD_TEXTS)
    for path in suite:
        with lzma.open(path, "rt", encoding="utf-8", newline="") as file:
            texts += [row["text"] for row in csv.DictReader(file)]
    for name in ("config.json", *files):
        shutil.copy(hub_file(model, name), tmp_path)
    data = write_texts(tmp_path / "texts.jsonl", texts)
    job = ("--train-data", ENGLISH, "--test-data", data, "--label-map", "positive=a, negative=b", "--verbatim")
    npz = sentio("prepare", *job, "--encoder", tmp_path, cwd=tmp_path).stdout.strip()
    arrays = need_module("numpy").load(tmp_path / npz)
    ids, offsets = arrays["test_ids"].tolist(), arrays["test_offsets"]
    expected = tokenizer_of(model)(texts, add_special_tokens=False).input_ids
    assert len(offsets) == len(texts) + 1
    assert [text for i, text in enumerate(texts) if ids[offsets[i] : offsets[i + 1]] != expected[i]] == []


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_read_fine_tuned_and_handed_back(family, tmp_path, check_logits):
    check_logits(tmp_path / "start", tiny_model(tmp_path / "start", family))
    job = ("--train-data", CHINESE, "--encoder", tmp_path / "start", "--model-dir", tmp_path / "tuned")
    sentio("train", *job, "--max-steps", 5, "--learning-rate", 0.01)
    check_logits(tmp_path / "tuned")
    if family == "electra":  # whose embeddings are narrow
        student = ("--student", "small", "--texts", write_texts(tmp_path / "texts.jsonl", TEXTS), "--epochs", 1)
        sentio("compress", tmp_path / "tuned", "--out", tmp_path / "student", *student)
        assert len(json_lines(sentio("predict", tmp_path / "student", "--json", CHINESE))) == len(read_rows(CHINESE))
    [answer] = json_lines(sentio("predict", tmp_path / "tuned", "--json", "--explain", "--text", TEXTS[0] + " 难吃👍"))
    for word in answer["explanation"]:
        assert (TEXTS[0] + " 难吃👍")[word["offset"] :].startswith(word["word"])


@pytest.mark.parametrize("model", ["transformer", "aen", "rnn_attention"])
def test_each_model_of_targets_sits_on_an_encoder(model, targeted_data, tmp_path):
    tiny_model(tmp_path / "start", "roberta")
    job = ("train", "--train-data", targeted_data, "--encoder", "start", "--model", model, "--model-dir", "tuned")
    trained = json.loads(sentio(*job, "--test-data", targeted_data, "--epochs", 1, "--json", cwd=tmp_path).stdout)
    loaded = json.loads(sentio("evaluate", "tuned", targeted_data, "--json", cwd=tmp_path).stdout)
    assert loaded["log_loss"] == pytest.approx(trained["log_loss"], abs=1e-5)
    question = ("--text", "The food was great but the waiter was rude", "--target", "food", "--target", "Waiter")
    answers = json_lines(sentio("predict", "tuned", "--json", *question, cwd=tmp_path))
    assert [(one["target"], one["offset"]) for one in answers] == [("food", 4), ("waiter", 27)]


def test_a_model_from_the_hub_works_at_once(check_logits, tmp_path):
    name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    hub_file(name, "config.json")
    assert json.loads(sentio("evaluate", name, ENGLISH, "--json", cwd=tmp_path).stdout)["accuracy"] > 0.85
    check_logits(name)
    done = json.loads(
        sentio("compress", name, "--out", "small", "--valid-data", ENGLISH, "--json", cwd=tmp_path).stdout
    )
    assert done["after"]["bytes"] < 0.26 * done["before"]["bytes"] and done["agreement"] > 0.98
    with pytest.raises(ValueError, match="sentio-int8"):
        need_module("transformers").AutoConfig.from_pretrained(tmp_path / "small")
    sentio("train", "--train-data", ENGLISH, "--encoder", "small", "--max-steps", 1, "--frozen-layers", 6, cwd=tmp_path)
    filler = "We arrived on Monday. " * 150
    first, second = json_lines(
        sentio("predict", name, "--json", "--text", filler + "Superb.", "--text", filler + "Vile.")
    )
    assert first["scores"]["POSITIVE"] > second["scores"]["POSITIVE"]


@pytest.mark.parametrize("layout", ["float16", "bfloat16", "zipped", "legacy"])
def test_weights_in_every_layout(layout, tmp_path, check_logits):
    torch = need_module("torch")
    model = tiny_model(tmp_path, "bert")
    if layout.endswith("16"):
        model.to(getattr(torch, layout)).save_pretrained(tmp_path)
    else:
        (tmp_path / "model.safetensors").unlink()
        weights = model.state_dict()
        weights["bert.embeddings.LayerNorm.gamma"] = weights.pop("bert.embeddings.LayerNorm.weight")
        weights["classifier.weight"] = torch.nn.Parameter(weights["classifier.weight"].t().contiguous().t())
        weights["bert.embeddings.position_ids"] = torch.arange(512).expand(1, -1)
        torch.save(weights, tmp_path / "pytorch_model.bin", _use_new_zipfile_serialization=layout == "zipped")
    check_logits(tmp_path, model)


def test_what_cannot_be_used_is_refused_by_name(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    def refusal():
        return sentio("predict", tmp_path, "--text", "fine", status=2).stderr

    weights = tiny_model(tmp_path, "bert").state_dict()
    (tmp_path / "model.safetensors").unlink()
    (tmp_path / "pytorch_model.bin").write_bytes(pickle.dumps(MakesAFolder(), 2))
    assert "mkdir, which is no part of a tensor" in refusal()
    assert not (tmp_path / "ran").exists()
    del weights["bert.encoder.layer.1.output.dense.bias"]
    need_module("torch").save(weights, tmp_path / "pytorch_model.bin")
    assert "lacks the tensor bert.encoder.layer.1.output.dense.bias" in refusal()
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    assert "gpt2 models are not supported" in refusal()


def test_fine_tuning_resumes_bit_for_bit_and_leaves_frozen_layers(tmp_path):
    before = tiny_model(tmp_path / "start", "bert").state_dict()
    job = ("train", "--train-data", ENGLISH, "--encoder", tmp_path / "start", "--frozen-layers", 1, "--epochs", 4)
    sentio(*job, "--model-dir", tmp_path / "unbroken")
    run = start(*job, "--model-dir", tmp_path / "broken")
    next(line for line in run.stderr if line.startswith("epoch 1:"))
    run.send_signal(signal.SIGINT)
    run.communicate()
    assert "Resuming" in sentio(*job, "--model-dir", tmp_path / "broken").stderr
    files = [tmp_path / folder / "model.safetensors" for folder in ("broken", "unbroken")]
    assert files[0].read_bytes() == files[1].read_bytes()
    for name, after in need_module("safetensors.torch").load_file(files[0]).items():
        if not name.startswith("classifier"):
            assert after.equal(before[name]) == ("embeddings" in name or "layer.0" in name), name


def test_a_time_budget_is_stored_as_steps(tmp_path):
    tiny_model(tmp_path / "start", "bert")
    job = ("train", "--train-data", ENGLISH, "--encoder", "start", "--time-budget", "1s", "--epochs", 5000)
    sentio(*job, cwd=tmp_path)
    assert 0 < json.loads((tmp_path / "model_data/reviews_en.work/budget.json").read_text())["max_steps"] < 5000 * 70
    assert "already trained" in sentio(*job, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("files", "encoder"),
    [([ENGLISH], BYTE_PAIR), ([CHINESE], "google-bert/bert-base-chinese"), ([ENGLISH, CHINESE], SENTENCE_PIECE)],
)
def test_best_names_an_encoder_for_the_language_before_it_downloads(files, encoder, tmp_path):
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = sentio("train", "--train-data", *files, "--preset", "best", status=2, env=offline, cwd=tmp_path)
    assert f"the encoder is {encoder}: " in done.stderr
    assert "should take about" in done.stderr
