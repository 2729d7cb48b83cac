import numpy as np
import polars as pl


def table_file(folder, rows, features):
    """Mildly correlated features in different units, and a noisy linear target."""
    path = folder / f"{rows}x{features}.csv"
    if not path.exists():
        rng = np.random.default_rng(rows + features)
        z = rng.normal(size=(rows, features)) + 0.3 * rng.normal(size=(rows, 1))
        y = z @ rng.normal(size=features) + rng.normal(size=rows) + 20
        x = z * rng.uniform(1, 100, features) + rng.uniform(-50, 50, features)
        pl.DataFrame(np.column_stack([x, y])).write_csv(path, float_precision=5)
    return path
