"""Writes the synthetic samples in resources/samples."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent.parent / "resources" / "samples"


def tables() -> dict[str, dict[str, NDArray[np.float64]]]:
    random = np.random.RandomState(1)  # unlike default_rng, its stream never changes
    hours = random.uniform(1, 12, 60).round(1)
    area = random.uniform(600, 4200, 120).round()
    rooms = np.clip(area / 800 + random.normal(0.6, 0.8, 120), 1, 7).round()
    age = random.uniform(0, 70, 120).round()
    price = 60_000 + 115 * area + 9_000 * rooms - 900 * age + random.normal(0, 38_000, 120)
    speed = random.uniform(10, 130, 70).round()
    distance = random.uniform(1, 18, 30).round(1)
    fare = 3.5 + 1.8 * distance + random.normal(0, 1.6, 30)
    fare[distance.argsort()[4]] *= 10
    wiggle = np.random.RandomState(2)
    day = np.linspace(-1, 1, 20).round(2)
    mixed = np.random.RandomState(0)
    weight, is_express = np.linspace(1, 20, 60).round(1), np.arange(60) % 5 < 2
    postage = np.where(is_express, 14 + 1.5 * weight, 4 + 0.6 * weight) + mixed.normal(0, 1.2, 60)
    exams = np.random.RandomState(4)
    first, second = exams.uniform(30, 100, (2, 100)).round()
    is_admitted = 0.13 * (first + second - 128) > exams.logistic(size=100)
    return {
        "postage.csv": {"weight (kg)": weight, "postage": postage.round(2)},
        "admissions.csv": {"exam 1": first, "exam 2": second, "admitted": 1.0 * is_admitted},
        "few_points.csv": {"x": day, "y": (1 + day + 2 * day**2 + wiggle.normal(0, 0.35, 20)).round(2)},
        "study_hours.csv": {"hours": hours, "score": (34 + 4.8 * hours + random.normal(0, 6, 60)).round()},
        "house_prices.csv": {
            "area (ft²)": area,
            "rooms": rooms,
            "age (years)": age,
            "price": price.round(-2),
        },
        "braking.csv": {
            "speed (km/h)": speed,
            "distance (m)": (5 + 0.1 * speed + 0.0075 * speed**2 + random.normal(0, 4, 70)).round(1),
        },
        "taxi_fares.csv": {"distance (km)": distance, "fare": fare.round(2)},
    }


def as_csv(columns: dict[str, NDArray[np.float64]]) -> str:
    rows = (",".join(f"{value:.10g}" for value in row) for row in zip(*columns.values(), strict=True))
    return "\n".join([",".join(columns), *rows, ""])


if __name__ == "__main__":
    for name, columns in tables().items():
        (FOLDER / name).write_text(as_csv(columns), "utf-8", newline="\n")
