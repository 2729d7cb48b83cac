"""Works the window's own widgets as a user would."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLineEdit

from gui.plots.arrangement import ARRANGEMENT
from gui.plots.base.view import View

PATIENCE = 30_000
LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, window, qtbot, folder):
        self.window, self.controller, self.qtbot, self.folder = window, window.controller, qtbot, folder

    def __getitem__(self, name):
        found = self.window.findChild(QObject, name)
        assert found is not None, name
        return found

    @property
    def frame(self):
        return self.controller.playback.frame

    def text(self, name):
        return self[name].text().replace("−", "-").replace("\u00a0", " ")

    def cells(self, name):
        model = self[name].model()
        return [
            [model.index(row, column).data().replace("−", "-") for column in range(model.columnCount())]
            for row in range(min(model.rowCount(), 50))
        ]

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        self.wait(lambda: not (self.controller.progress or self["releasing"].isActive()))

    def file(self, content, name="data.csv"):
        if isinstance(content, Path):
            return content
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def drop(self, content, name="data.csv", settle=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(self.file(content, name))])
        details = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(600, 300), *details))
        if settle:
            self.settle()

    def pick_in_dialog(self, path, ask, settle=True):
        def pick():
            if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
                timer.stop()
                dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
                dialog.accept()

        timer = QTimer(self.window, interval=0, timeout=pick)
        timer.start()
        ask()
        if settle:
            self.settle()

    def answer(self, text):
        """Presses a button of the dialog that is open."""
        self.wait(QApplication.activeModalWidget)
        buttons = QApplication.activeModalWidget().findChildren(QAbstractButton)
        (button,) = (one for one in buttons if one.text().replace("&", "") == text)
        button.click()
        self.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restyle(self, *actions):
        for action in actions:
            self[action].trigger()
            self.wait(lambda: not self["restyling"].isActive())
        self.settle()

    def show_view(self, view):
        pages = {"column_plot": "data", "validation_plot": "model"}
        self.page("descent" if view.follows_cursor else pages.get(view.objectName(), "statistics"))
        if view.follows_cursor:
            self.plot(view.title.text())
        self.wait(lambda: not self.controller.worker.busy)
        for _ in range(3):  # results, then layout, then paint
            QApplication.processEvents()

    def type(self, name, text, enter=True):
        field = self[name].lineEdit() if isinstance(self[name], QComboBox) else self[name]
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, text)
        if enter:
            self.qtbot.keyClick(
                field, Qt.Key.Key_Tab if field.window() is not self.window else Qt.Key.Key_Return
            )
            field.editingFinished.emit()
            self.settle()

    def choose(self, name, value):
        index = self[name].findData(value)
        assert index >= 0
        self[name].setCurrentIndex(index)
        self.settle()

    def tick(self, column, on=True):
        (item,) = self["features"].findItems(column, Qt.MatchFlag.MatchStartsWith)
        item.setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)
        self.settle()

    def click(self, text):
        for view in self.window.findChildren(View):  # as if each were pointed at
            view.controls.show()
        (button,) = (
            one
            for one in self.window.findChildren(QAbstractButton)
            if (one.text() or one.accessibleName()) == text and one.isVisible()
        )
        self.qtbot.mouseClick(button, LEFT)
        self.settle()

    def _spot(self, plot, point):
        return self[plot].canvas.mapFromScene(self[plot].view.mapViewToScene(QPointF(*point)))

    def hover(self, plot, *point):
        self.qtbot.mouseMove(
            self.window.windowHandle(), self[plot].canvas.mapTo(self.window, self._spot(plot, point))
        )

    def drag(self, plot, first, *others, button=LEFT):
        """Presses at one point of the data's plane, moves through the others, and lets go."""
        for _ in range(2):  # the axes take their widths, and the view its transform, as they are painted
            self.window.grab()
            QApplication.processEvents()
        surface, spots = self[plot].canvas.viewport(), [self._spot(plot, point) for point in (first, *others)]
        self.qtbot.mousePress(surface, button, pos=spots[0])
        for spot in spots[1:]:
            self.qtbot.mouseMove(surface, spot)
            self.settle()
        self.qtbot.mouseRelease(surface, button, pos=spots[-1])
        self.settle()

    def page(self, name):
        self[f"page:{name}"].trigger()

    def plot(self, title, place=3):
        """Brings a plot on display, through the title of the one that is in that place."""
        shown = self.controller.view[ARRANGEMENT].value.shown
        if title not in [self[name].title.text() for name in shown]:
            menu = self[f"{shown[min(place, len(shown) - 1)]}_switch"].menu()
            next(action for action in menu.actions() if action.text() == title).trigger()
        self.settle()

    def do(self, action):
        self[action].trigger()
        self.settle()

    def verdict(self):
        """Skips to the end of the run that has been started."""
        self.settle()
        self["to_end"].trigger()
        return self.text("verdict")

    def run(self):
        self["run"].trigger()
        return self.verdict()

    def pixels(self, plot, colour):
        """Where the plot's canvas shows this colour, as rows and columns."""
        image = self[plot].canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        rgb = np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
        return np.nonzero(np.abs(rgb - QColor(colour).getRgb()[:3]).max(axis=2) < 60)
