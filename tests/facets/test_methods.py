import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fclusterdata
from scipy.sparse import block_diag, csr_array

from facetwatch.facets.context import find_context
from facetwatch.facets.corpus import Corpus
from facetwatch.facets.rank import DAMPING, facet_rank
from facetwatch.facets.units import MOST_UNITS, find_units, single_link_clusters
from facetwatch.text.sentences import split_sentences


@pytest.mark.parametrize("seed", range(5))
def test_facet_rank_solves_the_papers_equation_for_each_graph(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 8, 4)
    graphs = [upper + upper.T for upper in (np.triu(rng.random((n, n)), 1) for n in sizes)]
    exact = [np.linalg.solve(np.eye(len(g)) - DAMPING * g / g.sum(0), np.full(len(g), 1 - DAMPING)) for g in graphs]
    ranks = facet_rank(csr_array(block_diag(graphs)), np.ones(sizes.sum()), np.repeat(np.arange(4), sizes))
    assert ranks == pytest.approx(np.concatenate(exact), abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_clusters_are_those_of_agglomerative_single_linkage(seed):
    vectors = np.random.default_rng(seed).random((60, 6)) ** 3
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    ours, scipys = single_link_clusters(vectors, 0.4), fclusterdata(vectors, 0.4, "distance", method="single")
    assert 1 < len(set(ours)) < 60
    assert np.array_equal(ours[:, None] == ours, scipys[:, None] == scipys)


def test_clustering_is_bounded_however_common_the_term():
    corpus = Corpus(["hinge cracked", "hinge loose"] * 5000)
    context = find_context(corpus, np.arange(len(corpus)), np.ones(len(corpus.keys), bool))
    assert len(find_units(corpus, context).sentences) == MOST_UNITS


@pytest.mark.parametrize(
    "sentences",
    [
        ["It broke.", "Why?!", "No idea"],
        ['She said "never again."', "Fair (I think.)", "Yes"],
        ["Dr. Who vs. iOS 5.1 at 9 a.m. on https://example.com/?a=b.c today."],
        ["电池很差。", "屏幕很好！"],
    ],
)
def test_sentences(sentences):
    assert split_sentences([" ".join(sentences)])["text"].to_list() == sentences


@settings(derandomize=True, deadline=None)
@given(st.text('ab1 .!?\n")。'))
def test_sentences_are_verbatim_and_lose_no_letter(text):
    sentences = split_sentences([text])["text"].to_list()
    assert all(sentence in text for sentence in sentences)
    assert list(filter(str.isalnum, "".join(sentences))) == list(filter(str.isalnum, text))
