"""The sparse forms against the papers' dense definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from tiefinder.model.papers.features import SVD_DOT, SVD_PT, TCON, TPT, LowRank, decompose, pair_features
from tiefinder.model.papers.imputation import both_ways, impute_hidden, impute_unlisted
from tiefinder.model.papers.regression import fit_costs
from tiefinder.model.papers.validation import Task, asplund_folds, cross_validate, doi_folds


def some_pairs(size, share, seed):
    random = np.random.default_rng(seed)
    pairs = random.permutation(np.column_stack(np.triu_indices(size, 1)))
    pairs = pairs[: max(1, int(share * len(pairs)))]
    return pairs, random.random(len(pairs)) < 0.5


def dense_imputed(size, pairs, values, others):
    matrix = np.full((size, size), others, dtype=float)
    matrix[pairs[:, 0], pairs[:, 1]] = matrix[pairs[:, 1], pairs[:, 0]] = values
    columns = np.ma.masked_invalid(matrix).mean(axis=0)
    return np.where(np.isnan(matrix), columns.filled(columns.mean()), matrix)


def as_dense(imputed):
    return imputed.sparse.toarray() + imputed.fill


@given(st.integers(3, 20), st.floats(0.05, 1), st.integers(0, 999))
def test_unlisted_pairs_get_their_columns_average(size, share, seed):
    pairs, labels = some_pairs(size, share, seed)
    expected = dense_imputed(size, pairs, np.where(labels, 1, -1), np.nan)
    assert as_dense(impute_unlisted(size, pairs, labels)) == pytest.approx(expected)


@given(st.integers(3, 20), st.integers(0, 999))
def test_hidden_pairs_get_their_columns_average(size, seed):
    pairs, labels = some_pairs(size, 1, seed)
    hidden = np.arange(len(pairs)) % 4 == 0
    imputed = impute_hidden(both_ways(size, pairs, labels & ~hidden), both_ways(size, pairs, hidden))
    assert as_dense(imputed) == pytest.approx(dense_imputed(size, pairs, np.where(hidden, np.nan, labels), 0))


def test_a_pair_labelled_both_ways_is_a_known_zero():
    imputed = impute_unlisted(3, np.array([[0, 1], [1, 0], [1, 2]]), np.array([True, False, True]))
    assert as_dense(imputed)[:, 1] == pytest.approx([0, 0.5, 1])


@pytest.mark.parametrize("rank", [1, 4, 9])
def test_the_prediction_is_that_of_the_dense_recipe(rank):
    pairs, labels = some_pairs(40, 0.3, 0)
    matrix = dense_imputed(40, pairs, np.where(labels, 1, -1), np.nan)
    means = matrix.mean(axis=1, keepdims=True)
    left, strengths, right = np.linalg.svd(matrix - means)
    expected = means + left[:, :rank] * strengths[:rank] @ right[:rank]
    low_rank = decompose(impute_unlisted(40, pairs, labels), rank, 0, centred=True)
    assert low_rank.terms(pairs).sum(axis=1) == pytest.approx(expected[pairs[:, 0], pairs[:, 1]], abs=1e-4)


def test_the_four_feature_sets():
    low_rank = LowRank(np.array([0.5, 9]), np.array([[1.0, 2], [9, 9]]), np.array([[9.0, 9], [3, 4]]))
    attributes = csr_array([[1.0, 1], [0, 1]])
    features = pair_features([TCON, TPT, SVD_DOT, SVD_PT], np.array([[0, 1]]), low_rank, attributes)
    assert features.toarray().tolist() == [[1, 1, 0, 1, 0, 1, 11.5, 0.5, 3, 8]]


@pytest.mark.parametrize("mean", [0, 10_000])
def test_the_sparse_fit_is_that_of_z_normalised_features_with_class_weights(mean):
    random = np.random.default_rng(0)
    features = random.random((300, 4)) * [1, 10, 0.1, 0] + [0, 0, 0, 7]
    labels = features[:, 0] + random.random(300) > 1.4
    features[:, 0] += mean
    weights, intercepts = fit_costs(csr_array(features), labels, [0.05], balanced=True)
    plain = LogisticRegression(C=0.05, class_weight={True: (~labels).sum() / labels.sum()}, tol=1e-8)
    expected = plain.fit(scale(features), labels).decision_function(scale(features))
    assert (features @ weights + intercepts).ravel() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("paper", ["doi", "asplund"])
def test_random_labels_score_at_chance(paper):
    task = Task(*some_pairs(50, 1, 0), csr_array((50, 0)))
    folds = doi_folds(task, 9, 0) if paper == "doi" else asplund_folds(task, 9, 0, laplace=False)
    (outcome,) = cross_validate(task, folds, [SVD_PT], balanced=False, costs=[1])
    assert outcome.auc == pytest.approx(0.5, abs=0.07)
