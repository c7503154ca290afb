"""The catalogues match the source, and serve Python and the pages alike."""

import subprocess
import sys

import pytest
from babel.messages import Catalog

from support.catalogues import MADE_UP, faults, forms, read, source_messages, write
from tearsim import language
from tearsim.language import FOLDER, _, format_list, ngettext, preferred_language, using_language
from tearsim.quest.names import category_named
from tearsim.web.assets import STATIC

CODES = sorted(path.stem for path in FOLDER.glob("*.po"))


@pytest.mark.parametrize("code", CODES)
def test_a_catalogue_has_every_message_with_its_placeholders(code):
    catalogue = read(FOLDER / f"{code}.po")
    assert list(faults(catalogue)) == [], "run `make languages`, and translate what it adds"
    assert "model-made" in catalogue.header_comment or code not in ("de", "es", "fr", "ja")


@pytest.mark.parametrize("wrong", ["Ronda", "Ronda {numero}", "Ronda {number} {x}", "Ronda {number", ""])
def test_a_missing_or_mismatched_placeholder_is_found(wrong):
    catalogue = read(FOLDER / "es.po")
    catalogue["Round {number}"].string = wrong
    assert any("Round {number}" in fault for fault in faults(catalogue))


def test_messages_come_from_python_and_from_the_pages():
    places = {place.rpartition(".")[2] for message in source_messages() for place, _line in message.locations}
    assert places == {"py", "js"}
    assert [message.id for message in source_messages() if "${" in "".join(forms(message.id))] == []


@pytest.fixture
def polish(monkeypatch, tmp_path):
    polish = Catalog("pl", fuzzy=False)
    polish.add("English", "Polski", context="the name of this language, in itself")
    polish.add(("{count} point", "{count} points"), ("{count} punkt", "{count} punkty", "{count} punktów"))
    polish.add("weapon|weapons", "broń", context="typed")
    write(polish, tmp_path / "pl.po")
    monkeypatch.setenv("TEARSIM_LANGUAGES", str(tmp_path))


def test_one_file_adds_a_language_with_its_own_plural_rules(polish):
    assert category_named("Broń") == "weapon"
    with using_language("pl-PL"):
        words = [ngettext("{count} point", "{count} points", count) for count in (1, 22, 112)]
        assert words == ["1 punkt", "22 punkty", "112 punktów"]
        assert (format_list("abc"), _("Not translated {x}", x=1.5)) == ("a, b i c", "Not translated 1,5")


def test_the_pages_say_what_python_says(polish, open_page):
    counts = [0, 1, 2, 5, 12, 22, 101, 112, 1001, 1022]
    with using_language("pl"):
        served = language.page_catalogue()
        expected = [ngettext("{count} point", "{count} points", count) for count in counts]
        expected += [format_list("abc"), _("constructor"), _("{x} {y}", x=1.5, y="{x}"), "Polski"]
    page = open_page("about:blank")
    page.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
    page.route("**/api/language", lambda route: route.fulfill(json=served))
    page.route("**/language.js", lambda route: route.fulfill(path=STATIC / "common/language.js"))
    page.goto("http://localhost/")
    script = """async (counts) => {
        const { _, ngettext, formatList, loadLanguage, offeredLanguages } = await import("./language.js");
        await loadLanguage();
        const points = counts.map((count) => ngettext("{count} point", "{count} points", count));
        const filled = _("{x} {y}", { x: 1.5, y: "{x}" });
        return [...points, formatList("abc"), _("constructor"), filled, offeredLanguages().pl];
    }"""
    assert page.evaluate(script, counts) == expected


@pytest.mark.parametrize(
    ("header", "code"),
    [("es-MX,es;q=0.9", "es"), ("it, de;q=0.5, FR-ch;q=0.8", "fr"), ("ja;q=0, *", "en"), ("", "en"), (MADE_UP, "de")],
)
def test_a_browser_gets_the_first_of_its_languages_that_is_on_offer(header, code):
    assert preferred_language(header) == code


def test_a_value_is_never_read_as_a_placeholder():
    with using_language("es"):
        assert _("{one} {other}", one="{other}", other=format_list(["{0}", "<1>"])) == "{other} {0} y <1>"


def test_english_reads_no_catalogue(tmp_path):
    (tmp_path / "cards.csv").write_text(
        "card;type;needs;points;corner;same\nA;boss;2 swords + 2 any monsters;6;x;monster\n"
    )
    script = (
        "import sys, tearsim\n"
        "cards = tearsim.load_deck(sys.argv[1]).cards\n"
        "tearsim.score(tearsim.load_sheet('meadow'), [[[0, 50], [148, 50]]], cards).to_dict()\n"
        "sys.exit('babel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "cards.csv"], check=False).returncode == 0
