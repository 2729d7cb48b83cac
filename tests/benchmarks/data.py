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


def classes_file(folder, rows, features):
    """The same features, and a target of 0 or 1 that they explain in part."""
    path = folder / f"{rows}x{features}-classes.csv"
    if not path.exists():
        frame = pl.read_csv(table_file(folder, rows, features))
        y, noise = frame[:, -1].to_numpy(), np.random.default_rng(0).logistic(size=rows)
        is_positive = 2 * (y - y.mean()) / y.std() > noise
        frame.with_columns(pl.Series(frame.columns[-1], 1 * is_positive)).write_csv(path, float_precision=5)
    return path
