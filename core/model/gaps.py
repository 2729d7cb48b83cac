"""Gaps in the features, filled from the training rows alone."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.model.design import Design, Rows
from core.model.features import GAP, filling_for
from core.support.arrays import Mask, frozen
from core.support.messages import Message, Text
from core.support.notes import folded
from core.support.wording import count, number, quoted

Gaps = Mapping[int, Mask]  # for each feature that has any, the rows of the table


def with_fillings(design: Design, training: Rows, gaps: Gaps, every: bool = True) -> Design:
    """The design with each feature's filling, or only those of the numbers that have gaps."""
    features = list(design.features)
    for j in range(len(features)) if every else (j for j in gaps if not features[j].levels):
        known = training.inputs[j][~gaps[j][training.index]] if j in gaps else training.inputs[j]
        features[j] = replace(features[j], filling=filling_for(features[j], known))
    return replace(design, features=tuple(features))


def filled(design: Design, rows: Rows, gaps: Gaps) -> Rows:
    """The rows with the design's fillings, less any in which a filling makes a term undefined."""
    inputs = list(rows.inputs)
    for j, lacking in gaps.items():
        inputs[j] = frozen(np.where(lacking[rows.index], design.features[j].filling or 0.0, inputs[j]))
    rows = replace(rows, inputs=tuple(inputs))
    defined = design.is_defined(rows)
    return rows if defined.all() else rows[defined]


def filling_notes(design: Design, gaps: Gaps, used: Mask) -> list[Text]:
    notes: list[tuple[Text, Text]] = []
    for j, lacking in gaps.items():
        feature, amount = design.features[j], count(int(np.count_nonzero(lacking & used)), "gap")
        name = quoted(feature.title)
        if feature.levels:
            note = Message("In {}, the category {} stands for {}.", name, GAP, amount)
        else:
            note = Message("In {}, the training median {} fills {}.", name, number(feature.filling), amount)
        notes.append((feature.title, note))
    return folded(notes)
