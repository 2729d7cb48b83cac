"""Models side by side, with an F test where one is nested in another."""

import math

import numpy as np

from core.inference.joint import JointTest, joint_test
from core.model.problem import Problem
from core.study import Study
from core.support.arrays import Floats

_ROUNDING = 1e-9


def nested_test(one: Study, other: Study) -> JointTest | None:
    """The test of the larger model's further terms, if both are unpenalised fits of the same rows."""
    assert one.objective and other.objective
    small, large = (one, other) if one.objective.exact.rank < other.objective.exact.rank else (other, one)
    assert small.objective and large.objective and small.problem and large.problem and large.statistics
    restrictions = large.objective.exact.rank - small.objective.exact.rank
    is_ordinary = small.objective.is_ordinary and large.objective.is_ordinary
    if not (restrictions and is_ordinary and _have_same_rows(small.problem, large.problem)):
        return None
    covariance, theta = large.statistics.covariance, large.objective.exact.shifted_theta
    if (constraints := _constraints(small, large)) is None:
        return None
    if covariance.is_classical or math.isinf(covariance.freedom):
        gain = max(small.objective.exact.squares - large.objective.exact.squares, 0)
        f = gain / restrictions / covariance.noise**2 if covariance.noise > 0 else math.nan
        return JointTest("", restrictions, f, covariance.p_of_f(f, restrictions))
    if large.problem.design.intercept:  # undo the shift of y, which the smaller model may not be able to make
        theta = theta + np.eye(len(theta))[0] * large.problem.factor.shift[-1]
    return joint_test("", constraints @ theta, constraints @ covariance.root, covariance)


def _have_same_rows(one: Problem, other: Problem) -> bool:
    pairs = [(getattr(one.rows, name), getattr(other.rows, name)) for name in ("index", "y", "weights")]
    return all(np.array_equal(mine, theirs) for mine, theirs in pairs)


def _constraints(small: Study, large: Study) -> Floats | None:
    """What must be 0 in the larger model's θ for it to be the smaller. None if it cannot be.

    Nesting is found from the numbers, so that x lies within C(x), and any baseline will do.
    """
    assert small.objective and large.objective and small.problem and large.problem
    whitener, inner = large.objective.exact.whitener, small.objective.exact.whitener
    overlap, gram = (
        np.zeros((whitener.shape[1], inner.shape[1])),
        np.zeros((len(whitener), whitener.shape[1])),
    )
    for span, block in large.problem.design.blocks(large.problem.rows):
        terms = block.weigh(large.problem.shifted_columns(block))
        whitened = whitener.T @ terms
        overlap += (
            whitened @ (inner.T @ block.weigh(small.problem.shifted_columns(small.problem.rows[span]))).T
        )
        gram += terms @ whitened.T
    directions, cosines, _ = np.linalg.svd(overlap)
    constraints: Floats = (gram @ directions[:, len(cosines) :]).T
    return constraints if cosines.min(initial=1) > 1 - _ROUNDING else None
