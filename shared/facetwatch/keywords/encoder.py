"""The sentence encoder: a vector for each text, and one for each word in its context."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facetwatch.errors import FacetwatchError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
NETWORK, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
MOST_WORDS = 80
MOST_PIECES_A_WORD = 6  # With MOST_WORDS, this keeps a text within the network's 512 positions.
TEXT_WIDTH = 384

# The second and fourth of six layers tell features from other words better than the last, which is tuned for topic.
_WORD_LAYERS = tuple(f"/encoder/layer.{layer}/output/LayerNorm/Add_1_output_0" for layer in (1, 3))
WORD_WIDTH = TEXT_WIDTH * len(_WORD_LAYERS)
_START, _END, _UNKNOWN = 101, 102, 100

Vectors = NDArray[np.float32]


class Encoder:
    """Texts go through one at a time: the network rounds by batch, so a text's vector would depend on its company."""

    def __init__(self, network: Path, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        editable = Tokenizer.from_file(tokenizer)
        editable.padding = editable.truncation = None
        self._tokenizer = editable.compile()
        self._network = network
        self._first_layers = _session(_cut_after(network, _WORD_LAYERS))
        self.pieces = lru_cache(maxsize=1 << 16)(self._pieces)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text. Texts close in meaning have a large dot product."""
        vectors = np.empty((len(texts), TEXT_WIDTH), np.float32)
        for row, text in enumerate(texts):
            vectors[row] = _run(self._all_layers, self._frame(text.split())).mean(axis=0)
        return unit(vectors)

    def read(self, words: Sequence[str]) -> Vectors:
        """A row for each of the first `MOST_WORDS` words, between a row for the start and a row for the end."""
        pieces = self._frame(words)
        lengths = np.array([len(word) for word in pieces])
        sums = np.add.reduceat(_run(self._first_layers, pieces), np.cumsum(lengths) - lengths)
        return np.asarray(sums / lengths[:, None], np.float32)

    def vocabulary(self) -> list[str]:
        """The pieces that the network knows, commonest first."""
        ids = self._tokenizer.get_vocab()
        return sorted(ids, key=ids.__getitem__)

    @cached_property
    def _all_layers(self) -> Any:
        return _session(self._network.read_bytes())

    def _frame(self, words: Sequence[str]) -> list[list[int]]:
        return [[_START], *map(self.pieces, words[:MOST_WORDS]), [_END]]

    def _pieces(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids[:MOST_PIECES_A_WORD] or [_UNKNOWN]


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)


def load_encoder(folder: Path | None = None) -> Encoder:
    """Load from the folder, or else from the Hugging Face cache, downloading only what that lacks."""
    network, tokenizer = (folder / name if folder else _fetch(name) for name in (NETWORK, TOKENIZER))
    try:
        return Encoder(network, tokenizer)
    except Exception as error:  # Three libraries read these files, and their errors share no base class.
        fix = f"It must hold {NETWORK} and {TOKENIZER} from {REPOSITORY}" if folder else "Delete it to download again"
        raise FacetwatchError(f"Cannot load the encoder from {tokenizer.parent}: {error}. {fix}.") from error


def _fetch(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(REPOSITORY, name))
    except Exception as error:  # The hub's client lets through the errors of whichever transport it uses.
        raise FacetwatchError(
            f"Cannot download the encoder ({type(error).__name__}). Check that huggingface.co can be reached, or copy "
            f"{NETWORK} and {TOKENIZER} from {REPOSITORY} into a folder and name it in learning.encoder_folder "
            "(FACETWATCH_LEARNING__ENCODER_FOLDER)."
        ) from error


def _cut_after(network: Path, outputs: Sequence[str]) -> bytes:
    """The network up to these outputs. Its nodes are stored in the order in which they run."""
    import onnx

    model = onnx.load(network)
    last = [output for node in model.graph.node for output in node.output[:1]].index(outputs[-1])
    del model.graph.node[last + 1 :], model.graph.output[:]
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, outputs))
    return bytes(model.SerializeToString())


def _session(network: bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More threads spin, and take the cores that the taggers need.
    options.log_severity_level = 3  # It would warn of every weight that the cut left unused.
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def _run(session: Any, pieces: list[list[int]]) -> Vectors:
    ids = np.array([list(chain.from_iterable(pieces))], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return np.hstack([layer[0] for layer in session.run(None, inputs)])
