"""Each export from the window, reopened."""

import base64
import csv
import re
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageSequence
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QPushButton

from gui.dialogs.progress import ProgressDialog
from gui.look import theme
from gui.plots.base.view import View
from tests.support import AWKWARD, AWKWARD_NAMES, as_csv

THREE = "x,y\n1,2\n2,4\n4,5\n"


def showing(image, colour):
    pixels = np.array(image.convert("RGB"), int)
    return np.abs(pixels - QColor(colour).getRgb()[:3]).max(axis=2) < 60


def export(app, action, name):
    app.pick_in_dialog(app.folder / name, action if callable(action) else app[action].trigger)
    app.wait(lambda: app.text("success") == f"Exported {name}.")
    return app.folder / name


def svg_texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_every_view_is_exported_as_png_and_svg_and_copied(app):
    app.drop(THREE)
    app.run()
    for view in app.window.findChildren(View):
        app.show_view(view)
        name = view.objectName()
        png = Image.open(export(app, lambda view=view: view.picture_asked.emit("png"), f"{name}.png"))
        assert png.width > 1000 and len(png.getcolors(1 << 24)) > 50
        svg = export(app, lambda view=view: view.picture_asked.emit("svg"), f"{name}.svg").read_bytes()
        assert view.title.text() in "".join(svg_texts(svg))
        view.picture_asked.emit("clipboard")
        assert QApplication.clipboard().image().size().toTuple() == png.size


def test_the_svg_shows_what_the_png_shows_even_far_from_zero(app):
    app.drop(as_csv(1e9 + np.arange(9), 5e8 + np.arange(9) ** 2))
    app.run()
    png = Image.open(export(app, "export_png", "all.png"))
    drawn = QImage(*png.size, QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(export(app, "export_svg", "all.svg"))).render(painter)
    assert b"clip-path" not in (app.folder / "all.svg").read_bytes()
    drawn.save(str(app.folder / "drawn.png"))
    ours, theirs = showing(png, theme.RUN), showing(Image.open(app.folder / "drawn.png"), theme.RUN)
    assert all(
        quarter.sum() > 200 for half in np.array_split(ours, 2) for quarter in np.array_split(half, 2, 1)
    )
    assert (ours & theirs).sum() > 0.8 * ours.sum()


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_stay_text_in_an_svg(launch, name):
    app = launch(features=(name,))
    app.drop(AWKWARD)
    assert " ".join(name.split()).replace(" ", "") in "".join(
        svg_texts(export(app, "export_svg", "a.svg").read_bytes())
    ).replace(" ", "")


def test_the_gif_shows_the_line_moving_to_the_answer(app):
    app.drop(THREE)
    app["fit_plot"].maximise_asked.emit()
    with Image.open(export(app, "export_gif", "run.gif")) as gif:
        heights = [np.nonzero(showing(frame, theme.RUN))[0].mean() for frame in ImageSequence.Iterator(gif)]
        assert gif.info["loop"] == 0
    assert len(heights) > 20 and heights[0] > heights[5] > heights[-1] + 10


def test_a_cancelled_gif_writes_nothing(app):
    app.drop(THREE)

    def cancel():
        if (dialog := app.window.findChild(ProgressDialog)) and dialog.bar.value() > 3:
            timer.stop()
            dialog.findChild(QPushButton).click()

    timer = QTimer(interval=0, timeout=cancel)
    timer.start()
    app.pick_in_dialog(app.folder / "run.gif", app["export_gif"].trigger)
    app.wait(lambda: not timer.isActive() and not QApplication.activeModalWidget())
    app.settle()
    assert not list(app.folder.glob("*.gif")) and app.run().startswith("Converged")


def test_tables_script_and_equation_are_of_the_finished_run_even_before_run_is_pressed(app):
    app.drop(THREE)
    answer = 1.5, 13 / 14

    def column(path, name):
        return [float(row[name]) for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())]

    assert_allclose(column(export(app, "export_coefficients", "c.csv"), "theta"), answer, rtol=1e-6)
    assert_allclose(column(export(app, "export_history", "h.csv"), "x")[-1], answer[1], rtol=1e-6)
    assert_allclose(
        column(export(app, "export_residuals", "r.csv"), "residual"), np.array([-6, 9, -3]) / 14, rtol=1e-6
    )
    printed = subprocess.check_output([sys.executable, export(app, "export_script", "fit.py")], text=True)
    assert_allclose(np.array(printed.strip("[]\n").split(","), float), answer, rtol=1e-6)
    for action, text in (
        ("copy_equation", "h(x) = 1.5 + 0.928571 * x"),
        ("copy_latex", r"0.928571 \cdot \text{x}"),
    ):
        app[action].trigger()
        app.settle()
        assert QApplication.clipboard().text().endswith(text)
    app.page("predict")
    app.pick_in_dialog(app.file("x\n14\n28\n", "new.csv"), app["predict_file"].click)
    app.wait(app["export_predictions"].isEnabled)
    assert_allclose(
        column(export(app, app["export_predictions"].click, "p.csv"), "predicted_exact"), [14.5, 27.5]
    )


def test_the_report_is_whole_light_and_keeps_names_as_text(app):
    app.drop(AWKWARD, "&lt;i&gt;R&D.csv")
    app["pin"].trigger()
    app.type("alpha", "0.01")
    app.restyle("theme:dark")
    page = export(app, "export_report", "report.html").read_text("utf-8")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed(page)
    assert not {"b", "i", "script", "link", "a"} & {tag for tag, _ in tags}
    assert {*AWKWARD_NAMES, "&lt;i&gt;R&D.csv", app["verdict"].text(), "α = 0.01", "Std. error"} <= set(texts)
    images = [
        base64.b64decode(dict(attributes)["src"].removeprefix("data:image/svg+xml;base64,"))
        for tag, attributes in tags
        if tag == "img"
    ]
    assert len(images) == 6 and all(
        svg_texts(svg) and theme.DARK.surface.encode() not in svg for svg in images
    )
    assert not re.search(r"https?:|url\(", page) and str(app.folder) not in page


@pytest.mark.parametrize(
    ("action", "suffix"),
    [
        ("png", "png"),
        ("svg", "svg"),
        ("gif", "gif"),
        ("history", "csv"),
        ("script", "py"),
        ("report", "html"),
    ],
)
def test_no_export_replaces_the_data(app, action, suffix):
    app.drop(THREE, f"data.{suffix}")
    app.pick_in_dialog(app.folder / f"data.{suffix}", app[f"export_{action}"].trigger)
    app.wait(lambda: "Cannot write" in app.text("refusal"))
    assert (app.folder / f"data.{suffix}").read_text() == THREE


def test_exports_that_wait_for_a_long_run_outlast_changes_and_closing(launch):
    app = launch(alpha=1e-8, iterations=20_000_000)
    app.drop(THREE)
    for action in ("history", "coefficients"):
        app.pick_in_dialog(app.folder / f"{action}.csv", app[f"export_{action}"].trigger, settle=False)
    app.controller.work.change(iterations=3)
    app["undo"].trigger()
    app.window.close()
    app.wait(lambda: not app.window.isVisible())
    assert (app.folder / "history.csv").read_text().splitlines()[-1].startswith("20000000,")
    assert (app.folder / "coefficients.csv").exists()
