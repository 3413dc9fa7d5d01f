"""Term weights learned by regression: the description-oriented indexing of Fuhr and Buckley, 1991.

Each pair of term and document has a description, a few numbers such as the term's frequency there. The indexing
function turns it into the chance that another document with that term is of the same class.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from mailwren.learning.state import Array

_MOST_PAIRS = 12_000
_LEAST_PAIRS = 100  # with fewer, all terms weigh the same


class Sample(NamedTuple):
    """The learning sample, in which a description stands once with the number of times that it was judged."""

    descriptions: Array
    relevant: Array
    judged: Array


@dataclass(frozen=True)
class IndexingFunction:
    coefficients: Array
    """The constant first."""
    logistic: bool

    def __call__(self, descriptions: Array) -> Array:
        value: Array = self.coefficients[0] + descriptions @ self.coefficients[1:]
        return expit(value) if self.logistic else value


def learning_sample(descriptions: Array, terms: Array, classes: Array) -> Sample:
    """From each pair of term and document: its description, its term and the document's class.

    Every other document with the term judges the pair. Counting those takes no walk over pairs of documents.
    """
    judged = _others(terms)
    relevant = _others(terms.astype(np.int64) * (classes.max(initial=0) + 1) + classes)
    return Sample(descriptions[judged > 0], relevant[judged > 0], judged[judged > 0])


def linear(sample: Sample) -> IndexingFunction:
    """Solves E(v vᵀ) a = E(v y)."""
    v = _with_constant(sample.descriptions)
    return IndexingFunction(np.linalg.lstsq(v.T * sample.judged @ v, v.T @ sample.relevant)[0], logistic=False)


def logistic(sample: Sample) -> IndexingFunction:
    """By maximum likelihood."""
    from scipy.optimize import minimize

    v = _with_constant(sample.descriptions)
    # A trace of each judgement and a slight penalty keep the answer finite where all judgements agree.
    relevant, judged = sample.relevant + 1e-6, sample.judged + 2e-6
    penalty = np.append(0, np.full(v.shape[1] - 1, 1e-4))

    def loss_and_slopes(coefficients: Array) -> tuple[float, Array]:
        odds = v @ coefficients
        loss = judged @ np.logaddexp(0, odds) - relevant @ odds + penalty @ coefficients**2 / 2
        return loss, v.T @ (judged * expit(odds) - relevant) + penalty * coefficients

    def curvature(coefficients: Array) -> Array:
        value = expit(v @ coefficients)
        curvature: Array = v.T * (judged * value * (1 - value)) @ v + np.diag(penalty)
        return curvature

    found = minimize(loss_and_slopes, np.zeros(v.shape[1]), jac=True, hess=curvature, method="trust-exact")
    return IndexingFunction(found.x, logistic=True)


def logistic_least_squares(sample: Sample) -> IndexingFunction:
    from scipy.optimize import least_squares

    v, shares, weights = _with_constant(sample.descriptions), sample.relevant / sample.judged, np.sqrt(sample.judged)

    def slopes(coefficients: Array) -> Array:
        value = expit(v @ coefficients)
        slopes: Array = v * (weights * value * (1 - value))[:, None]
        return slopes

    found = least_squares(lambda b: weights * (expit(v @ b) - shares), np.zeros(v.shape[1]), slopes, ftol=1e-5)
    return IndexingFunction(found.x, logistic=True)


REGRESSIONS = (linear, logistic, logistic_least_squares)


def best_fit(sample: Sample) -> IndexingFunction:
    """Each regression learns from half of the sample, and the least squared error on the other half wins.

    Each pair of term and document counts once. Otherwise the commonest terms, which tell least, would decide.
    """
    size = len(sample.judged)
    drawn = np.random.default_rng(0).choice(size, min(size, _MOST_PAIRS), replace=False)
    descriptions, shares = sample.descriptions[drawn], sample.relevant[drawn] / sample.judged[drawn]
    if size < _LEAST_PAIRS or not shares.any():
        return IndexingFunction(np.eye(descriptions.shape[1] + 1)[0], logistic=False)
    half = Sample(descriptions[::2], shares[::2], np.ones_like(shares[::2]))
    functions = [regression(half) for regression in REGRESSIONS]
    return min(functions, key=lambda function: np.square(function(descriptions[1::2]) - shares[1::2]).sum())


def _others(keys: Array) -> Array:
    _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    others: Array = counts[places] - 1
    return others


def _with_constant(descriptions: Array) -> Array:
    return np.column_stack([np.ones(len(descriptions)), descriptions])
