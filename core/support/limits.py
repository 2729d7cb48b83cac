"""The largest input that is accepted. docs/files.md states these figures."""

FILE_BYTES = 4_000_000_000
LINE_BYTES = 1_000_000
ROWS = 20_000_000
COLUMNS = 5_000
CELLS = 250_000_000
WORKBOOK_BYTES = 1_000_000_000
SHEET_CELLS = 20_000_000
NESTING = 3  # archives within archives
PROJECT_BYTES = 200_000_000
EMBEDDED_BYTES = 5_000_000  # a file up to this size travels inside a project
PINS = 10
TERMS = 2_000
LEVELS = 500
DEGREE = 30
FORMULA_LENGTH = 50_000  # characters
FORMULA_DEPTH = 30
FORMULA_OPERATIONS = 200  # in one piece of arithmetic
CROSSED_CATEGORIES = 6  # in one term
FOLDS = 1_000
# Sums of squares of such numbers stay well inside float64.
LARGEST_VALUE = 1e100
SMALLEST_SPREAD = 1e-100


LESSON_STEPS, LESSON_TEXT, CHOICES = 100, 2_000, 6
