"""What differs on Windows and the Mac, as far as it can be tried anywhere."""

import errno
import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from PySide6.QtWidgets import QMessageBox

from core.errors import system_reason
from gui import app as application
from tests.support import ROOT

COMMAND = [sys.executable, "-c", "import sys, core.startup; sys.exit(core.startup.fit_command())"]
SAMPLE = ROOT / "resources" / "samples" / "house_prices.csv"


@pytest.mark.parametrize("words", [["--help"], [SAMPLE, "--method", "normal"]])
def test_piped_output_is_utf_8_under_any_code_page(words):
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    printed = subprocess.check_output([*COMMAND, *words], cwd=ROOT, env=os.environ | plain).decode()
    assert "θ" in printed and "\\u" not in printed


def test_a_closed_pipe_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run(
        [*COMMAND, SAMPLE, "--method", "normal"], cwd=ROOT, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (141, b"")


@pytest.mark.parametrize(("word", "said"), [("--alpha=x", "--alpha"), ("--version", version("thetascope"))])
def test_without_a_console_a_dialog_speaks(word, said, qapp, monkeypatch):
    shown = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises(SystemExit):
        application._parse([word])
    assert said in shown[0]


def test_a_locked_file_is_explained_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert "Excel" in str(system_reason(PermissionError(errno.EACCES, "denied")))
