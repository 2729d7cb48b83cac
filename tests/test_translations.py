"""Every message is marked for translation, and has one."""

import ast
import io
import re
from gettext import GNUTranslations
from string import Formatter

import pytest

from resources import LANGUAGES, translations
from scripts.translations import compiled, read_catalogue, sources, template
from tests.messages import unmarked_prose

OTHERS = sorted(set(LANGUAGES) - {"en"})


def catalogue(language):
    """Each message, or its singular, with its first translation."""
    entries = (message for message in read_catalogue(language) if message.id)
    return dict((one.id[0], one.string[0]) if one.pluralizable else (one.id, one.string) for one in entries)


def fields(message):
    found = [(name, spec) for _, name, spec, _ in Formatter().parse(message) if name is not None]
    return sorted((int(name or place), spec) for place, (name, spec) in enumerate(found))


@pytest.mark.parametrize("language", OTHERS)
def test_the_catalogue_has_every_message_and_no_others(language):
    assert {message.id for message in read_catalogue(language)} == {message.id for message in template()}
    assert all(catalogue(language).values())


@pytest.mark.parametrize("language", OTHERS)
def test_the_compiled_catalogue_is_up_to_date(language):
    shipped, fresh = translations(language), GNUTranslations(io.BytesIO(compiled(read_catalogue(language))))
    assert all(shipped.gettext(message) == fresh.gettext(message) for message in catalogue(language))


@pytest.mark.parametrize("language", OTHERS)
def test_each_translation_has_the_fields_and_the_mnemonic_of_its_message(language):
    for message, translation in catalogue(language).items():
        if "$" in message:  # a lesson's text, whose braces are mathematics
            assert sorted(translation.split("$")[1::2]) == sorted(message.split("$")[1::2])
            continue
        assert fields(translation) == fields(message), message
        assert bool(re.search(r"&\S", translation)) == ("&" in message), message
        translation.format(*range(9))


def test_chinese_is_chinese_and_uses_the_usual_terms():
    chinese = catalogue("zh_CN")
    unchanged = {message for message, text in chinese.items() if text.isascii() and message[0] not in "012"}
    assert unchanged == {"AdaGrad", "RMSProp", "Adam", "UTF-8", "UTF-16", "{0} {1}"}
    terms = "Cost", "Learning rate α", "Batch descent", "Stochastic descent", "Normal equation"
    assert [re.sub(" α", "", chinese[term]) for term in terms] == [
        "代价函数",
        "学习率",
        "批量梯度下降",
        "随机梯度下降",
        "正规方程",
    ]


def test_no_prose_in_the_source_escapes_translation():
    assert [f"{name}:{node.lineno}" for name, tree in sources() for node in unmarked_prose(tree)] == []


@pytest.mark.parametrize(
    "code", ['label("Speed")', 'say(f"{rows} rows used")', 'add("&Open…")', 'tr(f"Read {x}")']
)
def test_such_prose_would_be_noticed(code):
    assert list(unmarked_prose(ast.parse(code)))
