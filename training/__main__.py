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

COPIES, FOLDS = 4, 4


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--validate", action="store_true")
    validating = parser.parse_args().validate
    encoder, written, terms = load_encoder(), read_posts(), read_terms()
    copies = [[vary(post, terms, seed) for post in written] for seed in range(COPIES)]
    print(f"Encoding {len(written):,} posts and {COPIES} varied copies of each.")
    examples = [encode(post, encoder) for post in written]
    example_sets = [examples + [encode(post, encoder) for post in copy] for copy in copies]
    if validating:
        validate(examples, example_sets)
        return
    term_judge = fit_term_judge(terms, written, encoder)
    fit_post_judge(example_sets, np.random.default_rng(0)).save()
    fit_english(written + copies[0], terms, term_judge, encoder).save()
    term_judge.save()
    print(f"Wrote {WEIGHTS_FOLDER}.")


def validate(written: Sequence[Example], example_sets: Sequence[Sequence[Example]]) -> None:
    kinds = sorted({example.kind for example in written})
    said, truth = [], []
    for fold in range(FOLDS):
        unseen = kinds[fold::FOLDS]
        seen = [[example for example in examples if example.kind not in unseen] for examples in example_sets]
        judge = fit_post_judge(seen, np.random.default_rng(0))
        said += [judge.judge(example.vectors)[1] > 0 for example in written if example.kind in unseen]
        truth += [example.answers for example in written if example.kind in unseen]
    for column, answer in enumerate(["about a feature", "complaint"]):
        print(f"{answer}: MCC {np.corrcoef(np.array(said)[:, column], np.array(truth)[:, column])[0, 1]:.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
