"""The sentence encoder: a vector for each text, and one for each of its word pieces in context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facetwatch.errors import FacetwatchError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
NETWORK, TOKENIZER = "onnx/model.onnx", "tokenizer.json"
WIDTH = 384
MOST_PIECES = 96
_BATCH_PIECES = 1024

Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    """Texts with the same number of word pieces, so that nothing is padded."""

    rows: list[int]
    vectors: Vectors


class Encoder:
    def __init__(self, network: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More threads spin, and take the cores that the taggers need.
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        editable = Tokenizer.from_file(tokenizer)
        editable.padding, editable.truncation = None, Truncation(MOST_PIECES)
        self._tokenizer = editable.compile()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        vectors = np.empty((len(texts), WIDTH), np.float32)
        for batch in self.encode(texts):
            vectors[batch.rows] = batch.vectors.mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def encode(self, texts: Sequence[str]) -> Iterator[Encoded]:
        pieces = [self._tokenizer.encode(text) for text in texts]
        by_length: dict[int, list[int]] = {}
        for row, text in enumerate(pieces):
            by_length.setdefault(len(text.ids), []).append(row)
        for length, alike in by_length.items():
            for first in range(0, len(alike), _BATCH_PIECES // length):
                rows = alike[first : first + _BATCH_PIECES // length]
                ids = np.array([pieces[row].ids for row in rows])
                inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                yield Encoded(rows, self._session.run(None, inputs)[0])


def load_encoder(folder: Path | None = None) -> Encoder:
    """Load from the folder, or else from the Hugging Face cache, downloading only what that lacks."""
    if folder is None:
        return Encoder(_fetch(NETWORK), _fetch(TOKENIZER))
    for name in (NETWORK, TOKENIZER):
        if not (folder / name).is_file():
            raise FacetwatchError(f"The encoder folder {folder} lacks {name}. Copy it from {REPOSITORY}.")
    return Encoder(folder / NETWORK, folder / TOKENIZER)


def _fetch(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(REPOSITORY, name))
