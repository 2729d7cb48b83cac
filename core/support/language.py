"""The user's language. Messages are written in English, which is also their key in a gettext catalogue."""

from gettext import NullTranslations

from core.support.notation import notated

_translations = NullTranslations()


def use_translations(translations: NullTranslations) -> None:
    """Sets the language of everything that is worded from now on."""
    global _translations
    _translations = translations


def tr(template: str, *values: object) -> str:
    """The translation, with the values in its {} fields. For what is shown at once."""
    return notated(translated(template)).format(*values)


def translated(text: str) -> str:
    return text and _translations.gettext(text)  # under "", a catalogue keeps its header


def translated_for(amount: int, singular: str, plural: str) -> str:
    return notated(_translations.ngettext(singular, plural, amount))
