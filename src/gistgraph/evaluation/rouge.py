"""ROUGE F1, stemmed, as the `rouge-score` package computes it."""

from functools import cache
from typing import Any

METRICS = ("rouge1", "rouge2", "rougeLsum")


@cache
def _scorer() -> Any:
    from rouge_score_rs.rouge_scorer import RougeScorer

    return RougeScorer(list(METRICS), use_stemmer=True)


@cache
def _tokenizer() -> Any:
    from rouge_score_rs.tokenizers import DefaultTokenizer

    return DefaultTokenizer(use_stemmer=True)


def rouge(reference: str, summary: str) -> list[float]:
    """Each of `METRICS`, from 0 to 100. Sentences are one a line."""
    scores = _scorer().score(reference, summary)
    return [100 * scores[metric].fmeasure for metric in METRICS]


def stemmed(text: str) -> list[str]:
    """The words that ROUGE sees: runs of a to z and digits, through Porter's stemmer."""
    return _tokenizer().tokenize(text)
