"""Views of the run at the cursor."""

import PySide6.QtCore  # noqa: F401  # before pyqtgraph, so that it picks this binding
