import json
import lzma
import shlex

import pytest
from support import CHINESE, ENGLISH, PROJECT, json_lines, missing, need_module, read_rows, sentio

TUTORIAL_INI = """[strings]
# train or serve
mode = train
train_pos_data_path=aclImdb/train/pos
train_neg_data_path=aclImdb/train/neg
test_pos_data_path=aclImdb/test/pos
test_neg_data_path=aclImdb/test/neg
train_pos_data = train_data/train_pos_data.txt
train_neg_data=train_data/train_neg_data.txt
test_pos_data =train_data/test_pos_data.txt
test_neg_data= train_data/test_neg_data.txt
all_data=all_data.txt
vocabulary_file=train_data/vocab10000.txt
working_directory=train_data/
model_dir=model_data/
npz_data=train_data/imdb.npz
[ints]
vocabulary_size=10000
sentence_size=100
embedding_size=80
steps_per_checkpoint=10
num_layers=4
num_heads=8
batch_size=64
epochs=1
shuffle_size=20000
diff=1024
[floats]
dropout_rate=0.1
"""


def test_the_sample_model_answers_in_both_languages(sample_model):
    texts = [
        "Delicious food, and great staff!",
        "Terrible, a waste of money",
        "",
        "太好吃了，非常满意",
        "质量很差，太失望了",
    ]
    answers = json_lines(sentio("predict", sample_model, "-", "--json", input="\n".join(texts)))
    assert [answer["label"] for answer in answers] == ["positive", "negative", None, "positive", "negative"]
    assert json_lines(sentio("predict", sample_model, "--json", input="\n".join(texts) + "\n")) == answers
    assert json_lines(sentio("predict", sample_model, "--json", "--text", texts[3])) == [answers[3]]


def test_the_tutorials_ini_runs_unchanged(tmp_path):
    (tmp_path / "train_data").mkdir()
    (tmp_path / "config.ini").write_text(TUTORIAL_INI)
    for label in ("pos", "neg"):
        texts = [row["text"] + "\n" for row in read_rows(ENGLISH) if row["label"].startswith(label)]
        (tmp_path / f"train_data/train_{label}_data.txt").write_text("".join(texts[:100]))
        (tmp_path / f"train_data/test_{label}_data.txt").write_text("".join(texts[100:130]) + "onlyintest\n")
    done = sentio(tmp_path / "config.ini")
    assert "all_data is ignored" in done.stderr
    assert "on 62 rows: held-out test rows" in done.stdout
    assert "onlyintest" not in (tmp_path / "train_data/vocab10000.txt").read_text()
    assert (tmp_path / "train_data/imdb.npz").exists()
    config = json.loads((tmp_path / "model_data/config.json").read_text())
    assert (config["labels"], config["long_text"], config["is_sample"]) == (["pos", "neg"], "truncate", False)


def test_numpy_opens_the_npz_without_pickle(tmp_path):
    numpy = need_module("numpy")
    vocabulary, npz = sentio("prepare", "--train-data", CHINESE, "--min-count", 1, cwd=tmp_path).stdout.split()
    arrays = numpy.load(tmp_path / npz, allow_pickle=False)
    words = (tmp_path / vocabulary).read_text().splitlines()
    texts = [row["text"] for row in read_rows(CHINESE)]
    assert len(arrays["train_labels"]) + len(arrays["valid_labels"]) == len(texts)
    assert arrays["train_offsets"][-1] == len(arrays["train_ids"])
    assert words[arrays["train_ids"][0]] == texts[arrays["train_rows"][0]][0]
    assert all(arrays[name].ndim == 1 for name in arrays)


def test_evaluate_agrees_with_scikit_learn(sample_model, tmp_path):
    metrics = need_module("sklearn.metrics")
    unseen = tmp_path / "unseen.csv"
    unseen.write_text(ENGLISH.read_text().translate(str.maketrans("sl", "ls")).replace("politive", "positive"))
    columns = ("--text-column", 1, "--label-column", 2)
    report = json.loads(sentio("evaluate", sample_model, unseen, "--json", *columns).stdout)
    truth = [row["label"] for row in read_rows(ENGLISH)]
    predictions = json_lines(sentio("predict", sample_model, unseen, "--json"))
    answers = [one["label"] or max(one["scores"], key=one["scores"].get) for one in predictions]
    assert report["unreadable"] == sum(one["label"] is None for one in predictions)
    assert 0.6 < report["accuracy"] < 0.99
    assert report["accuracy"] == pytest.approx(metrics.accuracy_score(truth, answers))
    assert report["macro_f1"] == pytest.approx(metrics.f1_score(truth, answers, average="macro"))
    assert report["confusion"] == metrics.confusion_matrix(truth, answers).tolist()
    expected = metrics.precision_recall_fscore_support(truth, answers)
    for name, figures in zip(("precision", "recall", "f1", "rows"), expected, strict=True):
        assert [label[name] for label in report["labels"]] == pytest.approx(figures)


def test_real_reviews_are_learnt_and_repeats_counted(tmp_path):
    source = PROJECT / "../shared/data/suite/chnsenticorp"
    if not source.exists():
        missing(source)
    for split in ("train", "valid", "test"):
        (tmp_path / f"{split}.csv").write_bytes(lzma.decompress((source / f"{split}.csv.xz").read_bytes()))
    sentio("train", "--train-data", "train.csv", "--valid-data", "valid.csv", cwd=tmp_path)
    report = json.loads(sentio("evaluate", "model_data/train", "test.csv", "--json", cwd=tmp_path).stdout)
    assert (report["rows"], report["rows_seen_in_training"], report["unseen"]["rows"]) == (1200, 331, 869)
    assert report["accuracy"] > 0.92


def test_bad_input_exits_with_2_and_prints_no_result(tmp_path):
    done = sentio("predict", tmp_path, "--text", "fine", status=2)
    assert (done.stdout, "holds no model" in done.stderr) == ("", True)


def test_small_data_is_shown_the_best_command(tmp_path):
    done = sentio("train", "--train-data", CHINESE, "--model-dir", "my model's", "--folds", 0, cwd=tmp_path)
    assert shlex.split(done.stdout.splitlines()[-1])[-5:] == ["my model's", "--folds", "0", "--preset", "best"]
    assert "--folds 0 --encoder starter\n" in done.stdout


def test_profile_prints_time_by_op(tmp_path):
    done = sentio("train", "--train-data", CHINESE, "--folds", 0, "--profile", cwd=tmp_path)
    assert "feed-forward, backward" in done.stderr
