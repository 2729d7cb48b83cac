"""The update rules. Each turns the gradient g into the direction d of the step θ := θ − α d.

A rule's function takes numbers or arrays alike. The kernels compile it, and an exported script quotes it.
u and v are what it carries from step to step, from 0, and t counts the steps from 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.support.arrays import Real

DEFAULT_EPSILON = 1e-8

_Result = tuple[Real, Real, Real]


@dataclass(frozen=True)
class Rule:
    label: str
    direction: Callable[[Real, Real, Real, int, float, float, float, float], _Result]
    typeset: tuple[str, ...] = ()  # its equations, with fields for each β and for 1 − β
    beta: float = 0.0  # the share of u that it keeps each step
    beta2: float = 0.0  # and of v, its squared gradients

    def with_memories(self, beta: float | None, beta2: float | None) -> "Rule":
        """The rule with other β, where it has them. A rule with one memory takes either."""
        if not self.beta:
            beta, beta2 = None, beta2 or beta
        return replace(
            self, beta=self.beta if beta is None else beta, beta2=(self.needs_fading and beta2) or self.beta2
        )

    @property
    def boost(self) -> float:
        """How many times further than a plain step it goes on a steady slope."""
        return 1.0 if self.adaptive else 1 / (1 - self.beta)

    @property
    def limit_factor(self) -> float:
        """Its limit on α over plain descent's."""
        return 1.0 if self.adaptive else 1 + self.beta

    @property
    def is_plain(self) -> bool:
        return self.direction is plain

    @property
    def adaptive(self) -> bool:
        """Whether it divides by the gradient's size, so that α is a length in θ and has no limit."""
        return self.beta2 > 0

    @property
    def needs_fading(self) -> bool:
        """Whether it forgets, and so hovers even without noise unless α shrinks."""
        return 0 < self.beta2 < 1

    @property
    def equations(self) -> list[str]:
        shares = {"b": self.beta, "b2": self.beta2, "rest": 1 - self.beta, "rest2": 1 - self.beta2}
        return [
            line.format_map({name: f"{share:g}" for name, share in shares.items()}) for line in self.typeset
        ]


def plain(
    g: Real, u: Real, v: Real, t: int, beta: float, beta2: float, decay: float, epsilon: float
) -> _Result:
    d = g
    return d, u, v


def momentum(
    g: Real, u: Real, v: Real, t: int, beta: float, beta2: float, decay: float, epsilon: float
) -> _Result:
    d = u = beta * u + g
    return d, u, v


def adagrad(
    g: Real, u: Real, v: Real, t: int, beta: float, beta2: float, decay: float, epsilon: float
) -> _Result:
    v = v + g * g
    d = g / (np.sqrt(v) + epsilon)
    return d, u, v


def rmsprop(
    g: Real, u: Real, v: Real, t: int, beta: float, beta2: float, decay: float, epsilon: float
) -> _Result:
    # With a short memory a row's own gradient shrinks its step, which biases θ. So it lengthens as α decays.
    r = (1 - beta2) / (1 + decay * t)
    v = v + r * (g * g - v)
    d = g / (np.sqrt(v) + epsilon)
    return d, u, v


def adam(
    g: Real, u: Real, v: Real, t: int, beta: float, beta2: float, decay: float, epsilon: float
) -> _Result:
    u = beta * u + (1 - beta) * g
    v = beta2 * v + (1 - beta2) * g * g
    n = t + 1.0 if t * (1 - max(beta, beta2)) < 40 else np.inf  # by then the powers vanish, and are slow
    d = u / (1 - beta**n) / (np.sqrt(v / (1 - beta2**n)) + epsilon)
    return d, u, v


def proximal(g: Real, theta: Real, step: float, pull: Real) -> Real:
    """What stands for the gradient under lasso. It pulls θ towards 0, but a step of that size stops there."""
    return np.minimum(np.maximum(theta / step, g - pull), g + pull)


RULES = {
    "plain": Rule("Plain", plain),
    "momentum": Rule("Momentum", momentum, ("d := {b} d + g",), beta=0.9),
    "adagrad": Rule("AdaGrad", adagrad, ("G := G + g²", "d = g / (√G + ε)"), beta2=1.0),
    "rmsprop": Rule("RMSProp", rmsprop, ("v := (1 − r) v + r g²", "d = g / (√v + ε)"), beta2=0.9),
    "adam": Rule(
        "Adam",
        adam,
        (
            "u := {b} u + {rest} g",
            "v := {b2} v + {rest2} g²",
            "d = (u / (1 − {b}ᵗ)) / (√(v / (1 − {b2}ᵗ)) + ε)",
        ),
        beta=0.9,
        beta2=0.999,
    ),
}
