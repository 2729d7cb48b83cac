"""What a right click on a row's point offers."""

from functools import partial

import numpy as np

from core.lines import Fate
from core.project.changes import taking_back
from core.support.language import tr
from gui.plots.base.chart import Commands
from gui.state.open_work import OpenWork


def row_commands(work: OpenWork, row: int) -> Commands:
    if not (work.study and (line := int(work.study.table.lines[row]))) or work.loading:
        return {}
    if work.study.row_fates[row] != Fate.EXCLUDED:
        return {tr("Leave out line {:,}", line): partial(work.leave_out, np.array([row]))}
    changes = taking_back(work.settings, work.study.table, np.array([line]))
    return {tr("Take back line {:,}", line): partial(work.change, **changes)}
