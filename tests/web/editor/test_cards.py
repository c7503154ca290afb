"""The Cards tab."""

import dataclasses
import re
from pathlib import Path

from playwright.sync_api import expect

import tearsim
from support.editor import DECK, SHEET, write
from tearsim.quest.conditions import CONDITIONS

TABLE = "Card;Type;Needs;Points;Corner\nNight Sky;boss;2 stars;6;yes\nRock;monster;rock + star;7;\n"


def cards_of(path):
    return tearsim.load_sheet(path).deck


def test_a_card_is_made_beside_its_preview_and_used_at_once(edit, path):
    designer = edit(write(path, SHEET | {"deck": DECK}), deck=None)
    page = designer.page
    form, preview = page.get_by_role("dialog"), page.locator(".preview")
    designer.tab("Cards")
    designer.button("New card…").click()
    form.get_by_label("Name").fill("Old Star")
    form.get_by_label("Type").select_option("boss")
    designer.button("Add the card").click()
    expect(form.get_by_role("alert")).to_have_text("Quest 1: a quest needs at least one icon")
    for name in ("Add star", "Add rock", "Remove rock"):
        form.get_by_role("group", name="Needs").get_by_role("button", name=name).click()
    form.get_by_role("spinbutton", name="Points").fill("9")
    form.get_by_text("Special rules").click()
    assert form.locator(".conditions > *").count() == len(CONDITIONS)
    form.get_by_label("Needs a corner").check()
    form.get_by_label("Largest area").fill("2000")
    form.get_by_label("Smallest area, mm²").fill("900")
    form.get_by_label("Shortest length, mm").fill("50")
    form.get_by_label("Inland").check()
    expect(form.locator(".beside .problem")).to_contain_text("Quest 1: Inland: a piece can't have a corner")
    form.get_by_label("Inland").uncheck()
    form.get_by_role("button", name="Add coin").click()
    form.get_by_label("Text to print").fill("<b>Twinkle</b>")
    for words in ("Old Star", "9", "corner", "2,000", "coin", "<b>Twinkle</b>"):
        expect(preview).to_contain_text(words)
    designer.answer("Add the card")

    designer.tab("Test")
    designer.drag((-3, 42), (42, 42), (42, -3))
    expect(page.get_by_role("tabpanel", name="Test").get_by_role("status")).to_have_text("10 points")
    designer.save()
    quest = {"front": {"star": 1}, "points": 9, "corner": True, "back": {"coin": 1}, "max_area": 2000}
    quest |= {"min_area": 900, "min_length": 50}
    assert [one.to_dict() for one in cards_of(path)["old-star"].quests] == [quest]


def test_cards_of_the_command_are_saved_only_once_they_are_edited(edit, path):
    designer = edit()
    page = designer.page
    designer.press("n", "Delete")
    designer.save()
    assert cards_of(path) is None
    designer.tab("Cards")
    page.locator('button[data-card="rock"]').click()
    page.get_by_label("Type").select_option("bonus")
    page.get_by_label("A goal that").check()
    page.get_by_label("Goes to").select_option("piece-length most")
    designer.answer("Apply")
    expect(page.locator('button[data-card="rock"]')).to_contain_text("longest")
    page.locator('button[data-card="star"]').click()
    designer.answer("Delete the card")
    designer.save()
    assert [dataclasses.astuple(card.goal)[:3] for card in cards_of(path).cards] == [("piece-length", "most", 3)]
    designer.reload()
    designer.tab("Cards")
    expect(page.locator("button[data-card]")).to_have_count(1)


def test_a_spreadsheet_is_imported_and_the_deck_exported_as_it_was(edit, path):
    Path("cards.csv").write_text(TABLE, "utf-8")
    Path("wrong.csv").write_text(TABLE.replace("2 stars", "2 starz"), "utf-8")
    designer = edit()
    designer.tab("Cards")
    designer.choose("Import…", "wrong.csv")
    expect(designer.page.get_by_role("dialog")).to_contain_text("wrong.csv: line 2")  # and stays until it is read
    designer.answer("Close")
    designer.choose("Import…", "cards.csv")
    designer.answer("Add to the deck")
    designer.save()
    deck = cards_of(path)
    assert {card.id: card.quests[0].points for card in deck.cards} == {"star": 3, "rock": 7, "night-sky": 6}
    designer.download("Export CSV").save_as("out.csv")
    assert tearsim.load_deck("out.csv").cards == deck.cards


def test_an_invented_deck_is_about_the_sheets_icons_and_can_be_undone(edit, path):
    designer = edit("den", deck=None)
    designer.tab("Cards")
    designer.button("Invent a deck…").click()
    designer.answer("Invent")
    designer.save_as("den.json")
    sheet = tearsim.load_sheet("./den.json")
    assert sheet.deck.cards != tearsim.load_deck().cards
    assert all(card.suits(sheet) for card in sheet.deck.cards)
    designer.button("Undo").click()
    expect(designer.page.locator(".source")).to_contain_text("built-in cards")


def test_the_makers_words_reach_the_cards_and_the_file(edit, path):
    wild = {"id": "any", "type": "monster", "quests": [{"front": {"star": 2, "any-monster": 2}, "points": 3}]}
    designer = edit(write(path, SHEET | {"deck": {"cards": [wild]}}), deck=None)
    page = designer.page
    designer.button("Small").click()
    page.get_by_label("Author").fill("Ana <b>")
    page.get_by_label("Language to print in").select_option("es")
    page.get_by_label("Your word for monster", exact=True).fill("bicho")
    page.get_by_label("Plural of your word for monster").fill("bichos")
    page.get_by_label("Your own rules").fill("Sin tijeras.")
    designer.answer("Apply")
    designer.button("Your own icons…").click()
    page.get_by_role("group", name="star").get_by_label("Plural").fill("starlets")
    designer.answer("Done")
    designer.tab("Cards")
    expect(page.locator('button[data-card="any"]')).to_contain_text(re.compile("2 starlets.*2 bichos"))
    designer.save()
    sheet = tearsim.load_sheet(path)
    assert (sheet.author, sheet.language, sheet.rules) == ("Ana <b>", "es", "Sin tijeras.")
    assert (sheet.names.many("any-monster"), sheet.names.many("star")) == ("bichos", "starlets")
