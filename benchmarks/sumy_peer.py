"""sumy at its best, from JSON Lines to JSON Lines: `sumy_peer.py ALGORITHM STEMMER FILE`.

Its NLTK tokenizer gives way to a much faster one. With `stemmed` it is otherwise set up as its
README and its own command set it up; `unstemmed` also drops the stemmer, its largest cost.
"""

import json
import re
import sys
from importlib import import_module

import sentencex
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words

ALGORITHMS = ("sum_basic", "luhn", "text_rank", "reduction", "lex_rank", "lsa", "kl")


class FastTokenizer:
    language = "english"
    to_words = staticmethod(re.compile(r"[^\W\d_]+").findall)

    def to_sentences(self, paragraph):
        return sentencex.segment("en", paragraph)


def main(algorithm, stemmer, path):
    module = vars(import_module(f"sumy.summarizers.{algorithm}"))
    name = algorithm.replace("_", "") + "summarizer"
    (kind,) = (value for key, value in module.items() if key.lower() == name)
    summarizer = kind(Stemmer("english")) if stemmer == "stemmed" else kind()
    summarizer.stop_words = get_stop_words("english")
    with open(path, encoding="utf-8") as lines:  # noqa: PTH123
        for record in map(json.loads, lines):
            document = PlaintextParser.from_string(record["text"], FastTokenizer()).document
            summary = "\n".join(map(str, summarizer(document, 3)))
            print(json.dumps({"id": record["id"], "summary": summary}))


if __name__ == "__main__":
    main(*sys.argv[1:])
