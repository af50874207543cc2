"""`python -m training` rebuilds the weights. With `--validate` it scores the post judge on kinds it has not seen."""

import argparse
from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from facetwatch.keywords.encoder import load_encoder
from facetwatch.keywords.judges import WEIGHTS_FOLDER
from training.english import fit_english
from training.examples import read_posts, read_terms, vary
from training.post_judge import Example, encode, fit_post_judge
from training.term_judge import fit_term_judge

FOLDS = 4


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--validate", action="store_true")
    validating = parser.parse_args().validate
    encoder, written, terms = load_encoder(), read_posts(), read_terms()
    posts = written + [vary(post, terms) for post in written]
    print(f"Encoding {len(written):,} posts and a varied copy of each.")
    examples = [encode(post, encoder) for post in posts]
    if validating:
        validate(examples[: len(written)], examples)
        return
    term_judge = fit_term_judge(terms, written, encoder)
    fit_post_judge(examples, np.random.default_rng(0)).save()
    fit_english(posts, terms, term_judge, encoder).save()
    term_judge.save()
    print(f"Wrote {WEIGHTS_FOLDER}.")


def validate(written: Sequence[Example], examples: Sequence[Example]) -> None:
    kinds = sorted({example.kind for example in written})
    said, truth = [], []
    for fold in range(FOLDS):
        unseen = kinds[fold::FOLDS]
        judge = fit_post_judge([e for e in examples if e.kind not in unseen], np.random.default_rng(0))
        said += [judge.judge(example.vectors)[1] > 0 for example in written if example.kind in unseen]
        truth += [example.answers for example in written if example.kind in unseen]
    for column, answer in enumerate(["about a feature", "complaint"]):
        print(f"{answer}: MCC {np.corrcoef(np.array(said)[:, column], np.array(truth)[:, column])[0, 1]:.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
