"""What is remembered from one launch to the next. A value that is missing or spoilt reads as empty."""

from PySide6.QtCore import QByteArray, QCoreApplication, QSettings


def text(key: str) -> str:
    stored = QSettings().value(key)
    return stored if isinstance(stored, str) else ""


def texts(key: str) -> list[str]:
    stored = QSettings().value(key)
    return [stored] if isinstance(stored, str) else list(map(str, stored)) if isinstance(stored, list) else []


def data(key: str) -> QByteArray:
    stored = QSettings().value(key)
    return stored if isinstance(stored, QByteArray) else QByteArray()


def remember(key: str, value: object) -> None:
    # It writes to disk as it is destroyed, which can wait until the window has been painted.
    settings = QSettings(QCoreApplication.instance())
    settings.setValue(key, value)
    settings.deleteLater()


def forget(*keys: str) -> None:
    for key in keys:
        QSettings().remove(key)
