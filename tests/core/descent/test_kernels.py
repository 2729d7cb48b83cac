"""What the kernels do with a rule that is added later."""

import numba
import numpy as np

from core.descent.compiling import helper
from core.descent.kernels import _stepping
from core.rules import Rule


def sums(g, u, v, t, beta, beta2, decay, epsilon):
    u, v = u + g, v + 1
    return u * v, u, v


def test_a_rule_without_a_beta_still_carries_its_state():
    update = helper(_stepping(Rule("Sums", sums)))
    step = numba.njit(lambda theta, g, state: update(0.0, 0.0, 0.0, 0.0, 1.0, 0, theta, g, state))
    theta, state = np.zeros(1), np.zeros((2, 1))
    for _ in range(3):
        step(theta, np.ones(1), state)
    assert theta[0] == -(1 + 4 + 9)
