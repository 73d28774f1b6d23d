"""Test accuracy of the two presets, and of the linear baselines."""

from statistics import mean

from harness import SETS, Bench, table

SEEDS = (1, 2, 3)
BASELINES = {"tfidf_svm": "TF-IDF + SVM", "nbsvm": "NBSVM", "fasttext": "fastText"}


def measure_default(bench: Bench) -> str:
    figures, seconds = [], []
    for name in SETS:
        runs = [bench.train(name, "--seed", seed) for seed in SEEDS]
        whole = [model for model, _ in runs]
        no_encoder = [bench.train(name, "--seed", seed, "--num-layers", 0)[0] for seed in SEEDS]
        test, *valid = (
            100 * mean(bench.evaluate(model, name, split)["accuracy"] for model in models)
            for models, split in ((whole, "test"), (whole, "valid"), (no_encoder, "valid"))
        )
        baselines = bench.peer("accuracy.py", name)[0]
        figures.append([test, *(baselines[key] for key in BASELINES), *valid])
        seconds.append(f"{max(done.seconds for _, done in runs):.0f}")
    figures.append([mean(column) for column in zip(*figures, strict=True)])
    rows = [
        [name, f"**{row[0]:.2f}**", *(f"{figure:.2f}" for figure in row[1:]), time]
        for name, row, time in zip((*SETS, "mean"), figures, (*seconds, ""), strict=True)
    ]
    return table(["Set", "sentio", *BASELINES.values(), "Valid", "Valid, no encoder", "Seconds to train"], rows)


def measure_article(bench: Bench) -> str:
    rows = []
    for name in ("sst2", "waimai", "chnsenticorp", "imdb"):
        model, done = bench.train(name, "--preset", "article")
        rows.append([name, f"{100 * bench.evaluate(model, name, 'test')['accuracy']:.2f}", f"{done.seconds:.0f}"])
    return table(["Set", "Test accuracy", "Seconds to train"], rows)
