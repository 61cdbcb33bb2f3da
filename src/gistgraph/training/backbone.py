"""Pretrained models from Hugging Face, by name or folder."""

from typing import Any

from gistgraph.errors import ModelError


def load_backbone(name: str, setting: str, *, writes: bool = False) -> tuple[Any, Any]:
    """The tokenizer, and an encoder or, if it `writes`, an encoder-decoder."""
    from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

    kind = AutoModelForSeq2SeqLM if writes else AutoModel
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = kind.from_pretrained(name, attn_implementation="eager", dtype="float32")
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot load the backbone {name!r} ({type(error).__name__}); give the Hugging Face "
            f"name or the folder of an encoder{'-decoder' * writes} as {setting}"
        ) from error
    return tokenizer, model


def tokenizer_file(tokenizer: Any) -> bytes:
    return tokenizer.backend_tokenizer.to_str().encode()
