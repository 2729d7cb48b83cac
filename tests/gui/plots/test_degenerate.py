"""Every view, on the same degenerate problems."""

import re

import numpy as np
import pytest

from gui.exports.figure import Figure
from gui.plots.base.chart import Chart
from gui.plots.base.density import Density
from gui.plots.base.items import Item
from gui.plots.base.view import View
from tests.gui.degenerate import DEGENERATE


@pytest.mark.parametrize("name", DEGENERATE)
def test_every_view_stays_finite_and_can_be_exported(launch, name):
    content, settings = DEGENERATE[name]
    app = launch(**settings)
    app.drop(content)
    assert app.run().startswith(("Converged", "Stopped", "Diverged", "Hovering", "On a plateau"))
    views, items_seen = app.window.findChildren(View), 0
    assert len(views) == 14

    def with_every_option():
        app.page("descent")
        for option in ("fit_errors", "fit_squares", "fit_band", "landscape_follow"):
            app[option].click()
        app["cost_scale"].pick(2)
        app["landscape_plane"].setCurrentIndex(1)
        app["many_starts"].trigger()
        app.verdict()

    for step in (app["to_start"].trigger, app["to_end"].trigger, with_every_option):
        step()
        for view in views:
            app.show_view(view)
            app.wait(lambda view=view: not any(density.busy for density in view.findChildren(Density)))
            view.grab()
            assert not re.search(rb"[ ,\"(>]-?(nan|inf)\b", Figure([view], app.frame).svg())
            if isinstance(view, Chart):
                items = [
                    item
                    for item in view.view.childGroup.childItems()
                    if isinstance(item, Item) and item.isVisible()
                ]
                items_seen += len(items)
                assert all(np.isfinite(item.getData()).all() for item in items)
                assert np.isfinite(view.view.viewRange()).all()
                view.describe(np.mean(view.view.viewRange(), axis=1))
    assert items_seen > 50
    app.page("predict")
    app.wait(lambda: app.text("prediction"))
    app.page("statistics")
    shown = [cell for table in ("thetas", "coefficients") for row in app.cells(table) for cell in row]
    assert shown and not {"nan", "inf", "-inf"} & {*shown, *app.text("prediction").split()}
