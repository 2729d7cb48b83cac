"""Which views are on display, and where."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gui.state.view_state import Key

COUNTS = 1, 2, 4


@dataclass(frozen=True)
class Arrangement:
    """Four places in reading order, of which the first `count` are shown."""

    places: tuple[str, ...] = ("fit_plot", "landscape_plot", "cost_plot", "parameter_plot")
    count: int = 4
    maximised: str = ""  # the name of a view on any page

    @property
    def shown(self) -> tuple[str, ...]:
        return (self.maximised,) if self.maximised in self.places else self.places[: self.count]

    def replacing(self, old: str, new: str) -> "Arrangement":
        """With another view in one's place. If that had a place too, the two change over."""
        swapped = {old: new, new: old}
        places = tuple(swapped.get(name, name) for name in self.places)
        return replace(self, places=places, maximised=new if self.maximised == old else self.maximised)

    @classmethod
    def of(cls, names: Sequence[str]) -> "Arrangement":
        """These one, two or four views. Any other list gives the usual four."""
        if len(set(names)) != len(names) or len(names) not in COUNTS:
            return cls()
        return cls(tuple(dict.fromkeys([*names, *cls().places]))[:4], len(names))


ARRANGEMENT = Key("arrangement", Arrangement())
