"""FastAPI with a transformers pipeline, as its users write it. Arguments: the model, the port and the threads."""

import sys
from typing import Any

import torch
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from transformers import pipeline

torch.set_num_threads(int(sys.argv[3]))
classify = pipeline("text-classification", sys.argv[1], top_k=None)
app = FastAPI()


class Question(BaseModel):
    inputs: str


@app.post("/predict")
async def on_the_loop(question: Question) -> Any:
    return classify(question.inputs)[0]


@app.post("/threads")
def on_a_pool(question: Question) -> Any:
    return classify(question.inputs)[0]


uvicorn.run(app, port=int(sys.argv[2]), log_level="warning")
