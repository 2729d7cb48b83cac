"""Notes that say the same of many columns, folded into one."""

from collections.abc import Iterable

from core.support.messages import Message, Text
from core.support.wording import listing, quoted, sentences

MOST_ALIKE = 3


def folded(notes: Iterable[tuple[Text, Text]]) -> list[Text]:
    """Takes each note with its column's title. Of many alike, the first stands and names the others."""
    groups: dict[object, list[tuple[Text, Text]]] = {}
    for title, note in notes:
        groups.setdefault(note.template if isinstance(note, Message) else note, []).append((title, note))
    kept: list[Text] = []
    for group in groups.values():
        if len(group) <= MOST_ALIKE:
            kept += [note for _, note in group]
        else:
            others = listing([quoted(title) for title, _ in group[1:]], 3)
            kept.append(sentences([group[0][1], Message("Likewise for {}.", others)]))
    return kept
