"""Forms, new pictures, and running and finished jobs outlast a reload, Escape and a second tab."""

import re

import pytest
from playwright.sync_api import expect

import tearsim
from support.editor import SHEET, Tunings, icons, photograph
from tearsim.web.editor.draft import draft_view

TUNING = 180_000  # ms


def start_tuning(designer):
    tunings = Tunings(designer.page)
    designer.tab("Balance")
    designer.button("Tune").click()
    expect(designer.page.get_by_role("progressbar")).to_have_attribute("value", "0.4")
    return tunings


def test_a_tuning_goes_on_in_a_second_tab_and_its_rating_is_the_games_own(edit, lopsided):
    before = tearsim.load_sheet(lopsided)
    first = edit(deck=None)
    tunings = start_tuning(first)
    designer = first.new_tab()
    page = designer.page
    expect(first.page.get_by_role("dialog")).to_contain_text("newer tab")
    first.page.close()
    tunings.is_held = False
    designer.button("Undo the tuning").wait_for(timeout=TUNING)
    designer.save()
    designer.reload()
    old, new = re.findall(r"\d+", page.locator(".rating").inner_text())[:2]
    assert (len(tunings.orders), int(old) < int(new)) == (1, True)
    assert tearsim.load_sheet(lopsided).deck["slime"].quests[0].points < 12

    designer.button("Undo the tuning").click()
    designer.save()
    assert tearsim.load_sheet(lopsided) == before
    designer.button("Rate it").click()
    designer.button("Download the full report").wait_for(timeout=TUNING)
    expect(page.locator(".rating")).to_contain_text(f"{old} ± ")
    expect(page.locator(".outcome .finding", has_text="Slime").first).to_be_visible()


def test_edits_made_during_a_tuning_stay_and_its_result_waits_through_a_reload(edit, lopsided):
    designer = edit(deck=None)
    page = designer.page
    designer.tab("Balance")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Tuning may change").select_option("points")
    page.get_by_role("checkbox", name="Cyclops").check()
    tunings = start_tuning(designer)
    designer.button("Untitled sheet").click()
    page.get_by_role("dialog").get_by_label("Page").select_option("a5")
    designer.answer("Apply")
    designer.button("Your own icons…").click()
    page.get_by_role("group", name="imp").get_by_label("Name").fill("elf")
    designer.answer("Done")
    designer.tab("Cards")
    page.locator('button[data-card="bird"]').click()
    page.get_by_role("spinbutton", name="Points").fill("77")
    designer.answer("Apply")
    designer.button("Add dragon").click()
    designer.tab("Balance")
    tunings.is_held = False
    offer = page.get_by_role("button", name="Put the tuned icons")
    offer.wait_for(timeout=TUNING)
    designer.save()
    designer.reload()
    offer.click()
    expect(page.get_by_text("The game has changed since")).to_be_visible()
    expect(page.locator(".rating")).to_be_hidden()  # it is that of the smaller page
    designer.save()

    sheet = tearsim.load_sheet(lopsided)
    assert (sheet.size, "dragon-1" in icons(lopsided)) == ((148, 210), False)
    assert sheet.back[0].at == (148 - sheet.front[0].at[0], sheet.front[0].at[1])
    assert ([kind.name for kind in sheet.own_kinds], sheet.deck["imp"].quests[0].front) == (["elf"], (("elf", 1),))
    points = {card.id: card.quests[0].points for card in sheet.deck.cards}
    assert (tunings.orders[0]["lock"], points["bird"], points["slime"] < 12) == (["cyclops"], 77, True)
    page.get_by_text("Options", exact=True).click()
    expect(page.get_by_label("Tuning may change")).to_have_value("points")
    expect(page.get_by_role("checkbox", name="Cyclops")).to_be_checked()


def test_tuned_icons_bring_their_page_back_if_it_was_shrunk_for_another_layout(edit, lopsided):
    before = tearsim.load_sheet(lopsided)
    designer = edit(deck=None)
    page = designer.page
    start_tuning(designer)
    designer.button("Untitled sheet").click()
    page.get_by_role("dialog").get_by_label("Page").select_option("other")
    page.get_by_role("dialog").get_by_label("Width").fill("50")
    designer.answer("Apply")
    designer.tab("Edit")
    page.get_by_role("button", name="Shrink the layout").click()
    designer.tab("Balance")
    designer.button("Cancel").click()
    # The game as it was stands in for a tuned one.
    result = {"improved": True, "before": None, "summary": "", "changes": [], "advice": []}
    result["draft"] = draft_view(before)
    page.route("**/api/jobs/*", lambda route: route.fulfill(json={"state": "done", "result": result}))
    page.get_by_role("button", name="Put the tuned icons").click()
    designer.save()
    assert tearsim.load_sheet(lopsided) == before


@pytest.mark.parametrize("mishap", ["reload", "Escape"])
def test_half_filled_forms_come_back(edit, path, mishap):
    designer = edit()
    page = designer.page

    def interrupt():
        if mishap == "Escape":
            designer.press("Escape")
            designer.no_dialog()
        designer.reload()
        if mishap == "Escape":
            designer.button("Go on").click()

    designer.tab("Cards")
    designer.button("New card…").click()
    page.get_by_role("dialog").get_by_label("Name").fill("Half")
    page.get_by_role("group", name="Needs").get_by_role("button", name="Add rock").click()
    interrupt()
    designer.answer("Add the card")
    designer.button("Your own icons…").click()
    page.get_by_role("group", name="star").get_by_label("Name").fill("comet")
    interrupt()
    designer.answer("Done")
    designer.button("Small").click()
    page.get_by_label("Author").fill("Ana")
    interrupt()
    designer.answer("Apply")
    designer.save()
    sheet = tearsim.load_sheet(path)
    assert (sheet.deck["half"].quests[0].front, sheet.front[0].kind.name, sheet.author) == (
        (("rock", 1),),
        "comet",
        "Ana",
    )
    expect(page.locator(".notice")).to_have_count(0)


def test_cancel_drops_a_form_and_a_form_that_was_put_aside_follows_a_new_name(edit, path):
    designer = edit()
    page = designer.page
    designer.tab("Cards")
    for card, way in (("rock", "Cancel"), ("star", "Escape")):
        page.locator(f'button[data-card="{card}"]').click()
        page.get_by_role("spinbutton", name="Points").fill("9")
        (designer.answer if way == "Cancel" else designer.press)(way)
        designer.no_dialog()
    expect(page.locator(".notice")).to_have_count(1)
    designer.button("Your own icons…").click()
    page.get_by_role("group", name="star").get_by_label("Name").fill("comet")
    designer.answer("Done")
    designer.button("Go on").click()
    designer.answer("Apply")
    designer.save()
    quests = [card.quests[0] for card in tearsim.load_sheet(path).deck.cards]
    assert [(quest.front[0][0], quest.points) for quest in quests] == [("comet", 9), ("rock", 5)]


def test_new_pictures_outlast_escape_after_a_bin_and_move_to_a_second_tab(edit, path):
    first = edit()
    pictures = [photograph(f"monsters/{name}.png") for name in ("ant", "bee", "cod")]
    first.drop(pictures[0].parent)
    expect(first.page.locator(".import .cutout image")).to_have_count(3)
    first.page.get_by_role("group", name="cod.png").get_by_label("Name").fill("eel")
    first.button("Leave out bee.png").click()
    first.press("Escape")
    first.no_dialog()
    for picture in pictures:
        picture.unlink()
    designer = first.new_tab()
    designer.button("Go on").click()
    designer.answer("Done")
    designer.save()
    assert {kind.name for kind in tearsim.load_sheet(path).own_kinds} == {"ant", "eel", *SHEET["kinds"]}


def test_cancel_during_a_new_game_leaves_the_game_a_later_edit_and_the_pictures(edit, path):
    designer, waiting = edit(), []
    page = designer.page
    page.route("**/api/make-game", waiting.append)
    designer.drop(photograph("monsters/eel.png").parent)
    expect(page.locator(".import .cutout image")).to_be_attached()
    with page.expect_request("**/api/make-game") as asked:
        designer.button("Make a new game").click()
    designer.answer("Cancel")
    designer.button("Add dragon").click()
    designer.checked()
    waiting[0].continue_()
    assert asked.value.response() is None
    designer.save()
    assert set(icons(path)) == {"star-1", "north", "rock-1", "coin-1", "dragon-1"}
    designer.button("Go on").click()
    expect(page.get_by_role("group", name="eel.png")).to_be_visible()
