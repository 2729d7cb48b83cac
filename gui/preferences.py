"""What is remembered from one launch to the next. A value that is missing or spoilt reads as empty."""

from PySide6.QtCore import QByteArray, QSettings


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
    QSettings().setValue(key, value)


def forget(*keys: str) -> None:
    for key in keys:
        QSettings().remove(key)
