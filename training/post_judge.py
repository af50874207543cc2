"""Fits the post judge: its three answers together, by Adam, with dropout on the encoder's vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facetwatch.keywords.encoder import WORD_WIDTH, Encoder, Vectors
from facetwatch.keywords.judges import PostJudge
from facetwatch.keywords.odds import probability
from training.examples import Post

HIDDEN, EPOCHS, BATCH_POSTS = 96, 5, 32
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 2e-3, 1.0, 0.3


@dataclass(frozen=True)
class Example:
    kind: str
    vectors: Vectors
    mentions: Vectors
    answers: tuple[bool, bool]


def encode(post: Post, encoder: Encoder) -> Example:
    words, mentions = post.words()
    answers = (post.about_feature, post.complaint)
    return Example(post.kind, encoder.read(words), np.array([0, *mentions, 0], np.float32), answers)


def fit_post_judge(example_sets: Sequence[Sequence[Example]], rng: np.random.Generator) -> PostJudge:
    """A small judge for each set, side by side in one, which gives their mean answer. One alone varies by its seed."""
    members = [_fit_member(examples, rng) for examples in example_sets]
    return PostJudge(
        hidden=np.hstack([member.hidden for member in members]),
        hidden_bias=np.hstack([member.hidden_bias for member in members]),
        mention=np.hstack([member.mention for member in members]) / len(members),
        mention_bias=np.mean([member.mention_bias for member in members], axis=0),
        post=np.hstack([member.post.reshape(2, HIDDEN, 2) for member in members]).reshape(-1, 2) / len(members),
        post_bias=np.mean([member.post_bias for member in members], axis=0),
    )


def _fit_member(examples: Sequence[Example], rng: np.random.Generator) -> PostJudge:
    some = np.concatenate([example.vectors for example in examples[::5]])
    centre, spread = some.mean(axis=0), some.std(axis=0) + 0.05
    start = {
        "hidden": rng.normal(0, 0.02, (WORD_WIDTH, HIDDEN)),
        "hidden_bias": np.zeros(HIDDEN),
        "mention": rng.normal(0, 0.05, HIDDEN),
        "mention_bias": np.full(1, -2),
        "post": rng.normal(0, 0.02, (2 * HIDDEN, 2)),
        "post_bias": np.zeros(2),
    }
    weights = {name: array.astype(np.float32) for name, array in start.items()}
    mean, square = ({name: np.zeros_like(array) for name, array in weights.items()} for _ in range(2))
    kept = (rng.random((8192, WORD_WIDTH)) > DROPOUT).astype(np.float32) / (1 - DROPOUT) / spread
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH_POSTS)
    for step, rows in enumerate(batches, 1):
        batch = [examples[row] for row in rows]
        inputs = np.concatenate([example.vectors for example in batch]) - centre
        inputs *= kept[rng.integers(len(kept) - len(inputs)) :][: len(inputs)]
        rate = LEARNING_RATE * min(step / 30, 1 - step / len(batches))
        for name, slope in _slopes(PostJudge(**weights), inputs, batch).items():
            mean[name] += 0.1 * (slope - mean[name])
            square[name] += 0.01 * (slope**2 - square[name])
            weights[name] *= 1 if name.endswith("bias") else 1 - rate * WEIGHT_DECAY
            weights[name] -= rate * mean[name] / (np.sqrt(square[name] / (1 - 0.99**step)) + 1e-7)
    weights["hidden"] /= spread[:, None]
    weights["hidden_bias"] -= centre @ weights["hidden"]
    return PostJudge(**weights)


def _slopes(judge: PostJudge, inputs: Vectors, batch: Sequence[Example]) -> dict[str, Vectors]:
    """The gradient of the summed cross-entropy of `PostJudge.judge`, over a batch of posts laid end to end."""
    lengths = np.array([len(example.vectors) for example in batch])
    starts, post = np.cumsum(lengths) - lengths, np.repeat(np.arange(len(batch)), lengths)
    share = (1 / lengths[:, None]).astype(np.float32)
    hidden = np.maximum(inputs @ judge.hidden + judge.hidden_bias, 0)
    highest = np.maximum.reduceat(hidden, starts)
    pooled = np.hstack([highest, np.add.reduceat(hidden, starts) * share])

    mention_error = probability(hidden @ judge.mention + judge.mention_bias).astype(np.float32)
    mention_error -= np.concatenate([example.mentions for example in batch])
    post_error = probability(pooled @ judge.post + judge.post_bias).astype(np.float32)
    post_error -= np.array([example.answers for example in batch])

    by_highest, by_mean = np.hsplit(post_error @ judge.post.T, 2)
    by_hidden = np.outer(mention_error, judge.mention) + by_highest[post] * (hidden == highest[post])
    by_hidden = (by_hidden + (by_mean * share)[post]) * (hidden > 0)
    return {
        "hidden": inputs.T @ by_hidden,
        "hidden_bias": by_hidden.sum(axis=0),
        "mention": mention_error @ hidden,
        "mention_bias": mention_error.sum(keepdims=True),
        "post": pooled.T @ post_error,
        "post_bias": post_error.sum(axis=0),
    }
