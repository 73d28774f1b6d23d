"""Tokenizers from the Hub, and tiny models that transformers saves."""

from pathlib import Path

from support import missing, need_module

WORD_PIECE = "distilbert/distilbert-base-uncased"
BYTE_PAIR = "FacebookAI/roberta-base"
SENTENCE_PIECE = "FacebookAI/xlm-roberta-base"
SIZES = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 3, "intermediate_size": 40}
FAMILIES = {
    "bert": (WORD_PIECE, {**SIZES, "hidden_act": "gelu_new"}),
    "ernie": (WORD_PIECE, {**SIZES, "use_task_id": True, "hidden_act": "relu"}),
    "distilbert": (WORD_PIECE, {"dim": 24, "n_layers": 2, "n_heads": 3, "hidden_dim": 40}),
    "electra": (WORD_PIECE, {**SIZES, "embedding_size": 16}),
    "roberta": (BYTE_PAIR, {**SIZES, "layer_norm_eps": 1e-2, "type_vocab_size": 1}),
    "xlm-roberta": (SENTENCE_PIECE, SIZES),
}


def hub_file(model, name):
    try:
        return Path(need_module("huggingface_hub").hf_hub_download(model, name))
    except OSError:
        missing(f"{model} from the Hugging Face Hub")


def tokenizer_of(model):
    hub_file(model, "config.json")
    return need_module("transformers").AutoTokenizer.from_pretrained(model)


def tiny_model(folder, family):
    """Saves a model with random weights, large enough for every part to matter."""
    torch, transformers = need_module("torch"), need_module("transformers")
    name, sizes = FAMILIES[family]
    tokenizer = tokenizer_of(name)
    config = transformers.AutoConfig.for_model(family, vocab_size=len(tokenizer), num_labels=3, **sizes)
    torch.manual_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    for parameter in model.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model
