"""The terms in a list, and the commands that build them by clicks."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QMenu, QTableView, QToolButton

from core.formula import Call, Name, Node, Product, as_power
from core.model.defaults import is_category
from core.model.selection import Selection
from core.project import terms
from core.support.language import tr
from core.support.wording import one_line
from core.table import Column, Kind
from gui.state.open_work import OpenWork
from gui.widgets.containers import StudyCard
from gui.widgets.controls import combo_box, label, menu_button, tool_button
from gui.widgets.text_table import Contents, TextTable

_Entries = Iterator[tuple[str, Callable[[Selection], terms.Changes]]]
_FUNCTIONS = "log", "log10", "sqrt", "exp", "abs", "sin", "cos"
_OF_TARGET = "log", "log10", "log1p", "sqrt"
_MOST_ENTRIES = 300


class TermsCard(StudyCard):
    def __init__(self, work: OpenWork) -> None:
        super().__init__(tr("Terms"), work)
        self._terms: tuple[Product, ...] = ()
        self._response = combo_box("response", tr("What is fitted"))
        self._response.currentIndexChanged.connect(self._choose_response)
        target = QHBoxLayout()
        target.addWidget(label(tr("Fit"), "muted"))
        target.addWidget(self._response, 1)
        self._list = TextTable("terms", tr("Terms"), elastic=0)
        self._list.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self._list.selectionModel().selectionChanged.connect(self._enable)

        self.header.addWidget(self._menu("add_term", tr("Add"), self._additions))
        self._change = self._menu("change_term", tr("Transform"), self._transforms)
        self._raise = self._menu("raise_term", tr("Power"), self._powers)
        self._times = self._menu("multiply_term", tr("Times"), self._products)
        self._baseline = self._menu("baselines", tr("Baseline"), self._levels)
        self._remove = tool_button(tr("Remove"), "link")
        self._remove.clicked.connect(lambda: work.change_terms(partial(terms.removing, terms=self._chosen)))
        self.header.addWidget(self._remove)
        self.header.setSpacing(10)
        commands = QHBoxLayout()
        for button in (self._change, self._raise, self._times, self._baseline):
            commands.addWidget(button)
        commands.addStretch()
        self._hint = label(
            tr("Choose a term to take its log, its powers or its product with another."), "muted", wrap=True
        )
        self.body.addLayout(target)
        self.body.addWidget(self._list, 1)
        self.body.addWidget(self._hint)
        self.body.addLayout(commands)

    @property
    def _selection(self) -> Selection | None:
        return self.study.selection if self.study else None

    @property
    def _chosen(self) -> list[Product]:
        return [self._terms[row] for row in self._list.chosen_rows if row < len(self._terms)]

    def show_study(self) -> None:
        selection, problem = self._selection, self.study.problem if self.study else None
        chosen, self._terms = self._list.chosen_row, selection.terms if selection else ()
        self._show_response()
        sizes = Counter(term.written for term in problem.design.terms) if problem else Counter()

        def cell(row: int, column: int) -> str:
            return self._name(self._terms[row]) if not column else f"{sizes[self._terms[row]]:,}"

        self._list.fill(Contents([tr("Term"), tr("Columns")], len(self._terms), cell, {0}))
        if not self._chosen and self._terms and (chosen is not None or len(self._terms) == 1):
            self._list.choose_row(min(chosen or 0, len(self._terms) - 1))
        self._enable()

    def _show_response(self) -> None:
        with QSignalBlocker(self._response):
            self._response.clear()
            if not (selection := self._selection):
                return
            column = Name(selection.target.key)
            choices: dict[Node, str | None] = {column: None} | {Call(one, column): one for one in _OF_TARGET}
            choices.setdefault(selection.response, None)
            for node, function in choices.items():
                self._response.addItem(one_line(selection.title_of(node)), function)
            self._response.setCurrentIndex(list(choices).index(selection.response))

    def _choose_response(self) -> None:
        self.work.change_terms(partial(terms.applying_to_target, function=self._response.currentData()))

    def _name(self, term: Product) -> str:
        assert self._selection
        return " × ".join(str(self._selection.title_of(factor)) for factor in term)

    def _enable(self) -> None:
        self._hint.setVisible(not self._chosen)
        self._remove.setEnabled(bool(self._chosen))
        for button, entries in (
            (self._change, self._transforms),
            (self._raise, self._powers),
            (self._times, self._products),
            (self._baseline, self._levels),
        ):
            button.setEnabled(bool(self._chosen) and next(entries(), None) is not None)

    def _menu(self, name: str, text: str, entries: Callable[[], _Entries]) -> QToolButton:
        """A button whose menu is filled as it opens."""
        menu = QMenu(self)

        def fill() -> None:
            menu.clear()
            if not self.study:  # the page has gone out of sight
                return
            for (title, changes), _ in zip(entries(), range(_MOST_ENTRIES), strict=False):
                action = menu.addAction(one_line(title).replace("&", "&&"))
                action.triggered.connect(lambda _=False, changes=changes: self.work.change_terms(changes))

        menu.aboutToShow.connect(fill)
        button = menu_button(text, "link", menu)
        button.setObjectName(name)
        return button

    def _additions(self) -> _Entries:
        if not (selection := self._selection):
            return
        lone = {term[0] for term in selection.terms if len(term) == 1}
        free = [
            one
            for one in selection.binder.table.columns
            if one is not selection.target and Name(one.key) not in lone
        ]
        if len(texts := [column for column in free if is_category(column)]) > 1:
            yield tr("All {:,} text columns", len(texts)), partial(terms.adding, columns=texts)
        for column in free:
            yield column.name, partial(terms.adding, columns=[column])

    def _numeric_factors(self) -> list[Node]:
        """Of the chosen terms, if each is one factor that is not text."""
        assert self._selection
        factors = [term[0] for term in self._chosen if len(term) == 1]
        has_text = any(column.kind is Kind.TEXT for column in self._selection.columns_of(*factors))
        return factors if len(factors) == len(self._chosen) and not has_text else []

    def _transforms(self) -> _Entries:
        factors = list(dict.fromkeys(as_power(factor)[0] for factor in self._numeric_factors()))
        if not (factors and self._selection):
            return
        inner = [factor.argument if isinstance(factor, Call) else factor for factor in factors]
        name = one_line(self._selection.title_of(inner[0]), 30) if len(factors) == 1 else "…"
        if inner != factors:
            yield tr("{} itself", name), partial(terms.applying, factors=factors, function=None)
        if all(isinstance(one, Name) for one in inner):
            yield tr("As a category"), partial(terms.applying, factors=factors, function="C")
        for function in _FUNCTIONS:
            yield f"{function}({name})", partial(terms.applying, factors=factors, function=function)

    def _powers(self) -> _Entries:
        factors = self._numeric_factors()
        if factors and self._selection and not any(map(self._selection.binder.is_category, factors)):
            for exponent in range(2, 6):
                text = tr("Add the square") if exponent == 2 else tr("Add the powers up to {}", exponent)
                yield text, partial(terms.raising, factors=factors, exponent=exponent)

    def _products(self) -> _Entries:
        chosen = self._chosen
        if len(chosen) > 1:
            yield " × ".join(map(self._name, chosen)), partial(terms.multiplying, terms=chosen)
            return
        for other in self._terms:
            if len(other) == 1 and other[0] not in chosen[0]:
                yield self._name(chosen[0] + other), partial(terms.multiplying, terms=[chosen[0], other])

    def _levels(self) -> _Entries:
        problem, (first, *others) = self.study.problem if self.study else None, self._chosen
        if others or len(first) > 1 or not problem or not problem.selection.binder.is_category(first[0]):
            return
        (column,) = problem.selection.columns_of(*first)
        for level in next(
            one.levels for one in problem.design.features if one.key == column.key and one.levels
        ):
            yield level, partial(self._with_baseline, column, level)

    def _with_baseline(self, column: Column, level: str, selection: Selection) -> terms.Changes:
        return terms.with_baseline(selection, self.work.settings.model, column, level)
