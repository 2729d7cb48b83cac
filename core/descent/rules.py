"""The update rules. `_update` in core/descent/kernels.py carries each one out, by its place in this table."""

from dataclasses import dataclass

MOMENTUM = 0.9  # β of momentum, β₁ of Adam
RMSPROP_MEMORY = 0.9
ADAM_MEMORY = 0.999
EPSILON = 1e-8


@dataclass(frozen=True)
class Rule:
    label: str
    equations: tuple[str, ...] = ()  # from the gradient g to the direction d, in θ := θ − α d
    numpy: tuple[str, ...] = ()  # the same, for an exported script in which t counts from 0
    state: str = ""  # the letters of the vectors that it carries from step to step
    boost: float = 1.0  # how many times further than a plain step it goes on a steady slope
    limit_factor: float = 1.0  # its limit on α over plain descent's
    adaptive: bool = False  # it divides by the gradient's size, so α is a length in θ and has no limit
    memory: float = 0.0  # the share of its squared gradients that an adaptive rule keeps each step

    @property
    def needs_fading(self) -> bool:
        """Whether it forgets, and so hovers even without noise unless α shrinks."""
        return self.adaptive and self.memory < 1


RULES = {
    "plain": Rule("Plain"),
    "momentum": Rule(
        "Momentum",
        ("d := 0.9 d + g",),
        ("d = 0.9 * d + g",),
        "d",
        boost=1 / (1 - MOMENTUM),
        limit_factor=1 + MOMENTUM,
    ),
    "adagrad": Rule(
        "AdaGrad",
        ("G := G + g²", "d = g / (√G + ε)"),
        ("G = G + g**2", "d = g / (np.sqrt(G) + epsilon)"),
        "G",
        adaptive=True,
        memory=1,
    ),
    "rmsprop": Rule(
        "RMSProp",
        ("v := (1 − r) v + r g²", "d = g / (√v + ε)"),
        ("r = 0.1 / (1 + decay * t)", "v = (1 - r) * v + r * g**2", "d = g / (np.sqrt(v) + epsilon)"),
        "v",
        adaptive=True,
        memory=RMSPROP_MEMORY,
    ),
    "adam": Rule(
        "Adam",
        ("u := 0.9 u + 0.1 g", "v := 0.999 v + 0.001 g²", "d = (u / (1 − 0.9ᵗ)) / (√(v / (1 − 0.999ᵗ)) + ε)"),
        (
            "u = 0.9 * u + 0.1 * g",
            "v = 0.999 * v + 0.001 * g**2",
            "d = (u / (1 - 0.9 ** (t + 1))) / (np.sqrt(v / (1 - 0.999 ** (t + 1))) + epsilon)",
        ),
        "uv",
        adaptive=True,
        memory=ADAM_MEMORY,
    ),
}
