"""How much the exact θ would vary from sample to sample: classically, robustly, or by clusters."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.errors import Fix, InputError
from core.losses import sigmoid
from core.objective import Objective
from core.settings import OPTIONS, Errors
from core.support.arrays import Floats, Ints, frozen
from core.support.memory import require
from core.support.messages import Message, Text
from core.support.parallel import in_parts
from core.support.progress import Progress
from core.support.wording import count, quoted

CONFIDENCE = 0.95
ALL_LEVERAGE = 1 - 1e-9  # such a row is fitted exactly, whatever its y


@dataclass(frozen=True, eq=False)
class Covariance:
    """All NaN where the fit has no standard errors."""

    root: Floats  # S, with S Sᵀ the covariance of the shifted θ
    noise: float  # the standard deviation of y about h, in a row of the mean weight
    freedom: float  # of t and F; infinite where the noise is known
    kind: Text
    is_classical: bool = False  # whether it is the residuals' variance times the inverse of XᵀX

    @property
    def multiplier(self) -> float:
        """The number of standard errors on each side of a confidence interval."""
        from scipy import special  # slow to import

        return float(special.stdtrit(max(self.freedom, 1), (1 + CONFIDENCE) / 2))

    def variances(self, shifted_columns: Floats) -> Floats:
        """Of h at each row."""
        return column_squares(self.root.T @ shifted_columns)

    def p_of_t(self, t: Floats) -> Floats:
        from scipy import special

        return np.asarray(2 * special.stdtr(max(self.freedom, 1), -np.abs(t)), np.float64)

    def p_of_f(self, f: float, restrictions: int) -> float:
        from scipy import special

        if math.isinf(self.freedom):
            return float(special.chdtrc(max(restrictions, 1), f * restrictions))
        return float(special.fdtrc(max(restrictions, 1), max(self.freedom, 1), f))


def covariance_of(objective: Objective, errors: Errors, progress: Progress) -> Covariance:
    """Raises InputError."""
    problem, whitener, sd = objective.problem, objective.exact.whitener, residual_sd(objective)
    rows, selection = len(problem.rows), problem.selection
    freedom, kind = rows - objective.exact.rank, OPTIONS["errors"].shown(errors)
    if selection.cluster and errors == "hc3":
        raise InputError(
            Message("The standard errors can be clustered or HC3, but not both."),
            Fix(Message("Use the clusters"), {"errors": "classical"}),
            Fix(Message("Use HC3"), {"cluster": None}),
        )
    if objective.loss.tuning and (errors != "classical" or selection.cluster):
        raise InputError(
            Message("This loss has no standard errors, robust or clustered."),
            Fix(Message("Do without them"), {"errors": "classical", "cluster": None}),
            Fix(Message("Use squared error"), {"loss": "squares"}),
        )
    if selection.cluster and sd >= 0 and freedom > 0:
        clusters = problem.clusters
        groups = int(clusters.max()) + 1
        if groups < 2:
            message = Message("{} makes only one cluster of the rows.", quoted(selection.cluster.title))
            raise InputError(message, Fix(Message("Do not cluster"), {"cluster": None}))
        spread = (
            _clustered(objective, clusters, groups, progress) * groups / (groups - 1) * (rows - 1) / freedom
        )
        kind = Message("Clustered by {} ({})", selection.cluster.title, count(groups, "cluster"))
        return Covariance(_sandwich(whitener, spread), sd, math.inf if problem.classes else groups - 1, kind)
    if errors != "classical" and sd >= 0 and freedom > 0:
        spread = _robust(objective, errors, sd, progress) * (rows / freedom if errors == "hc1" else 1)
        return Covariance(_sandwich(whitener, spread), sd, math.inf if problem.classes else freedom, kind)
    if problem.classes:
        return Covariance(frozen(sd * whitener), sd, math.inf, kind)
    if selection.sigma and objective.is_ordinary:
        noise = problem.mean_weight**-0.5
        return Covariance(frozen(noise * whitener), noise, math.inf, Message("From the error bars"))
    return Covariance(frozen(sd * whitener), sd, freedom, kind, is_classical=True)


def residual_sd(objective: Objective) -> float:
    """In a row of the mean weight. A class's own variance is in its row's weight, so that leaves 1."""
    if objective.problem.classes and objective.has_minimum and not objective.is_penalised:
        return float(objective.problem.mean_weight**-0.5)
    freedom = len(objective.problem.rows) - objective.exact.rank
    return math.sqrt(objective.exact.squares / freedom) if freedom > 0 and objective.is_ordinary else math.nan


def whitened_blocks(
    objective: Objective, part: slice, progress: Progress
) -> Iterator[tuple[slice, Floats, Floats]]:
    """For a few rows at a time: the terms made orthonormal, and the exact fit's residuals, both times √w."""
    problem, exact = objective.problem, objective.exact
    size = problem.parameter_count
    turn = np.zeros((exact.rank + 1, size + 1))
    turn[:-1, :-1], turn[-1] = exact.whitener.T, np.append(-exact.shifted_theta, 1)
    space = np.empty((len(turn), 0))
    for span, columns in problem.weighted_blocks(part):
        progress.report(Message("Measuring the residuals"), span.start / len(problem.rows))
        if space.shape[1] != columns.shape[1]:
            space = np.empty((len(turn), columns.shape[1]))
        np.matmul(turn, columns[-1 - size :], out=space)
        if problem.classes:  # as in the last step of reweighted least squares
            y, roots = problem.rows.y[span], columns[0]
            z = y - space[-1] / roots
            deviations = np.sqrt(np.maximum(objective.loss.curvature(z, y, 0.0), 1e-200))
            space[:-1] *= deviations
            space[-1] = roots * (y - sigmoid(z)) / deviations
        yield span, space[:-1], space[-1]


def column_squares(matrix: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->j", matrix, matrix)
    return squares


def _robust(objective: Objective, errors: Errors, sd: float, progress: Progress) -> Floats:
    """Σ r² u uᵀ. HC3 takes the residual that each row would have if it were left out."""

    def total_of(part: slice) -> Floats:
        total = np.zeros((objective.exact.rank,) * 2)
        for _, whitened, residuals in whitened_blocks(objective, part, progress):
            if errors == "hc3":
                left = 1 - column_squares(whitened)
                if left.min() <= 1 - ALL_LEVERAGE:  # such a row shows no noise, so it gets the usual
                    hidden = left <= 1 - ALL_LEVERAGE
                    residuals[hidden], left[hidden] = sd, 1
                residuals /= left
            whitened *= residuals
            total += whitened @ whitened.T
        return total

    return np.asarray(np.sum(in_parts(total_of, len(objective.problem.rows), objective.exact.rank), axis=0))


def _clustered(objective: Objective, clusters: Ints, groups: int, progress: Progress) -> Floats:
    """Σ s sᵀ, where s is the sum of r u over a cluster."""
    require(8 * groups * objective.exact.rank)
    sums = np.zeros((objective.exact.rank, groups))
    for span, whitened, residuals in whitened_blocks(objective, slice(0, None), progress):
        for total, values in zip(sums, whitened * residuals, strict=True):
            np.add.at(total, clusters[span], values)
    return sums @ sums.T


def _sandwich(whitener: Floats, spread: Floats) -> Floats:
    variances, directions = np.linalg.eigh(spread)
    root: Floats = whitener @ directions * np.sqrt(np.maximum(variances, 0))
    return frozen(root)
