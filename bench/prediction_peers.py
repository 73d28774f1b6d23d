"""Times a classifier under each engine, tokenizing included.

It first tries every engine, and prints one line of JSON with the results. Then, for each line [ENGINE, CASE] of its
input, it times that case in full and prints a line, so that its caller can take turns with it.

Arguments: the folder of predict_speed.py, the model, the threads, a folder to work in, and the files of training
texts, short texts and long texts.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

os.environ["CI"] = "true"  # or OpenVINO would send usage figures
sys.path.insert(0, sys.argv[1])

import ctranslate2
import nncf
import numpy as np
import openvino
import predict_speed
import torch
from sets import read_rows
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME, THREADS, FOLDER = sys.argv[2], int(sys.argv[3]), Path(sys.argv[4])
LENGTH, SINGLES, TRIAL_LONG_TEXTS = 256, 200, 16
Batch = dict[str, np.ndarray]
Engine = Callable[[Batch], np.ndarray]
# An engine on all the threads, and any twin that runs a batch on each thread.
Setups = tuple[str, Engine, Engine | None]
Predict = Callable[[list[str]], tuple[np.ndarray, float]]
tokenizer = AutoTokenizer.from_pretrained(NAME)


def encode(texts: list[str]) -> Batch:
    batch = tokenizer(texts, padding=True, truncation=True, max_length=LENGTH, return_tensors="np")
    return {key: batch[key] for key in predict_speed.INPUTS}


def openvino_engines(model: Any, training_texts: list[str]) -> Iterator[Setups]:
    def setups(name: str, graph: Any, precision: str | None) -> Setups:
        def engine(hint: str, streams: int) -> Engine:
            options = {"PERFORMANCE_HINT": hint, "INFERENCE_NUM_THREADS": THREADS, "NUM_STREAMS": streams}
            options |= {"INFERENCE_PRECISION_HINT": precision} if precision else {}
            compiled = openvino.compile_model(graph, "CPU", options)
            idle = [compiled.create_infer_request() for _ in range(streams)]

            def infer(batch: Batch) -> np.ndarray:
                request = idle.pop()
                logits = np.array(request.infer(batch)[0])
                idle.append(request)
                return logits

            return infer

        return name, engine("LATENCY", 1), engine("THROUGHPUT", THREADS)

    example = {key: torch.from_numpy(value) for key, value in encode(["a", "b c d"]).items()}
    graph = openvino.convert_model(model, example_input=example)
    yield setups("OpenVINO fp32", graph, "f32")
    yield setups("OpenVINO bf16", graph, "bf16")
    samples = nncf.Dataset([encode([text]) for text in training_texts[:128]])
    quantized = nncf.quantize(graph, samples, subset_size=128, model_type=nncf.ModelType.TRANSFORMER)
    yield setups("OpenVINO int8", quantized, None)
    yield setups("OpenVINO int8 with fp32", quantized, "f32")


def ctranslate2_engines(model: Any) -> Iterator[Setups]:
    """It runs the encoder, and leaves the head to its caller."""
    model.base_model.save_pretrained(FOLDER / "encoder")
    tokenizer.save_pretrained(FOLDER / "encoder")
    ctranslate2.converters.TransformersConverter(str(FOLDER / "encoder")).convert(str(FOLDER / "ct2"), force=True)

    def engine(kind: str, streams: int) -> Engine:
        threads = {"inter_threads": streams, "intra_threads": THREADS // streams}
        encoder = ctranslate2.Encoder(str(FOLDER / "ct2"), compute_type=kind, **threads)
        head = {name: value.numpy() for name, value in model.state_dict().items() if "classifier" in name}

        def infer(batch: Batch) -> np.ndarray:
            lengths = batch["attention_mask"].sum(1)
            out = encoder.forward_batch([ids[:n].tolist() for ids, n in zip(batch["input_ids"], lengths, strict=True)])
            if "pre_classifier.weight" in head:
                first = np.array(out.last_hidden_state)[:, 0]
                pooled = np.maximum(
                    0, np.einsum("bi,oi->bo", first, head["pre_classifier.weight"]) + head["pre_classifier.bias"]
                )
            else:
                pooled = np.array(out.pooler_output)
            return np.einsum("bi,oi->bo", pooled, head["classifier.weight"]) + head["classifier.bias"]

        return infer

    for name, kind in (("fp32", "float32"), ("int8", "int8")):
        yield f"CTranslate2 {name}", engine(kind, 1), engine(kind, THREADS)


def all_engines(model: Any, training_texts: list[str]) -> Iterator[Setups]:
    titles = {
        "pytorch": "PyTorch fp32",
        "onnxruntime_fp32": "ONNX Runtime fp32",
        "onnxruntime_int8": "ONNX Runtime int8",
    }
    for name, engine in predict_speed.engines(model, THREADS):
        yield titles[name], engine, None
    yield from ctranslate2_engines(model.eval())
    yield from openvino_engines(model.eval(), training_texts)


def logits_of(engine: Engine, texts: list[str], size: int, streams: int) -> tuple[np.ndarray, float]:
    """In batches of like length. Gives the texts per second too."""
    start = time.perf_counter()
    order = np.argsort([len(text) for text in texts]) if size > 1 else np.arange(len(texts))
    batches = (encode([texts[i] for i in order[first : first + size]]) for first in range(0, len(texts), size))
    with ThreadPoolExecutor(streams) as pool:
        logits = np.concatenate(list((pool.map if streams > 1 else map)(engine, batches)))
    return logits[np.argsort(order)], len(texts) / (time.perf_counter() - start)


def warm_speed(predict: Predict, texts: list[str]) -> float:
    predict(texts)
    return predict(texts)[1]


def fastest(setups: list[tuple[Engine, int]], sizes: tuple[int, int], texts: list[str]) -> Predict:
    """The setup and the batch size that do best on these texts."""
    ways = [partial(logits_of, engine, size=size, streams=streams) for engine, streams in setups for size in sizes]
    return max(ways, key=lambda way: warm_speed(way, texts))


@torch.no_grad()
def main() -> None:
    torch.set_num_threads(THREADS)
    training, (short, gold), (long, _) = (read_rows(Path(path)) for path in sys.argv[5:])
    model = AutoModelForSequenceClassification.from_pretrained(NAME).eval()
    trials, timers = [], {}
    for name, engine, twin in all_engines(model, training[0]):
        setups = [(engine, 1), *([(twin, THREADS)] if twin else [])]
        middling = sorted(short, key=len)[len(short) // 2 - 32 :][:64]
        in_bulk = fastest(setups, (8, 32), middling)
        on_long = fastest(setups, (1, 4), long[:8])
        singly = partial(logits_of, engine, size=1, streams=1)
        timers[name] = [partial(in_bulk, short), partial(singly, short[:SINGLES]), partial(on_long, long)]
        logits, bulk = in_bulk(short)
        answers = [model.config.id2label[i].lower() for i in logits.argmax(1)]
        right = np.mean([answer == label for answer, label in zip(answers, gold, strict=True)])
        speeds = [bulk, warm_speed(singly, short[:50]), warm_speed(on_long, long[:TRIAL_LONG_TEXTS])]
        trials.append({"engine": name, "accuracy": 100 * right, "speeds": speeds})
    print(json.dumps({"trials": trials}), flush=True)
    for line in sys.stdin:
        name, case = json.loads(line)
        print(json.dumps({"speed": timers[name][case]()[1]}), flush=True)


if __name__ == "__main__":
    main()
