"""Setting up in Chromium: what is typed and chosen is what gets played."""

from playwright.sync_api import expect

from support.table import DECK
from support.table_page import button, link, seated
from tearsim.web.editor.sheet_folder import SheetFolder


def names(served):
    return [seat["name"] for seat in served.host.table["seats"]]


def test_names_and_choices_outlast_the_lesson_a_daily_game_and_a_code(served, open_page):
    page = open_page(served.host_url)
    button(page, "Nobody").click()
    page.get_by_text("Change the set-up").click()
    page.get_by_label("Player 1").fill("Ann")
    page.get_by_role("combobox", name="Each round").select_option(label="4 minutes")
    expect(page.locator(".hero")).to_contain_text("3 × 4 minutes")
    button(page, "Learn by tearing").click()
    button(page, "Skip").click()
    button(page, "Today’s sheet").click()
    button(page, "Start the clock").wait_for()
    assert (names(served), served.host.table["settings"]["minutes"]) == (["Ann"], 4)

    goal = {"type": "bonus", "goal": {"measure": "pieces", "best": "most"}, "points": 3}
    cards = [*DECK["cards"], *(goal | {"id": f"goal-{n}"} for n in range(3))]
    deck = served.host.ask("upload/deck", {"cards": cards}, name="mixed.json")["label"]
    while not served.host.table["cards"][0][-1]["goal"]:
        served.host.new_game("Ann", "Bob", deck=deck, bonuses=True, minutes=5)
    served.host.finish_game()
    code = served.host.table["code"]
    served.host.new_game("Ann", minutes=3)
    served.host.finish_game()
    link(page, "Home").last.click()
    button(page, "Enter a code").click()
    page.get_by_label("Code", exact=True).fill(code)
    button(page, "Play it").click()
    expect(page.locator(".notice")).to_contain_text("bonus")
    expect(page.locator(".clock")).to_have_text("5:00")
    link(page, "Home").last.click()
    expect(page.locator(".hero")).to_contain_text("Strips · Giant · 3 × 3 minutes")


def test_a_party_gets_the_typed_players_the_sheet_just_chosen_and_a_question_before_a_new_tally(served, open_page):
    served.host.new_game("Ann", friends=True, deck=None)
    seated(open_page, served, "Bob")
    served.host.move("deal")
    served.host.finish_game()
    page = open_page(served.host_url)
    page.get_by_text("Change the set-up").click()
    expect(page.get_by_label("Player 1")).to_have_value("Ann")
    button(page, "Add a player").click()
    page.get_by_label("Player 2").fill("Cy")
    button(page, "Start it with friends").click()
    expect(page.locator(".chips bdi")).to_have_text(["Ann", "Cy", "Bob"])

    button(page, "Start a new tally").click()
    button(page, "Cancel").click()
    assert served.host.tally
    button(page, "Start a new tally").click()
    button(page, "Erase the tally").click()
    expect(page.locator(".tally")).to_have_count(0)

    held = []
    page.route("**/api/preview?sheet=den*", lambda route: held.append(route), times=1)
    page.locator("[data-key=Sheet]").select_option(label="Den")
    button(page, "Deal the cards").click()
    held[0].continue_()
    page.wait_for_selector(".desk")
    assert served.host.table["title"] == "Den"


def test_play_leads_to_the_editor_and_back_and_invites_friends_without_a_restart(serve, open_page):
    served = serve(lan=False, editor_folder=SheetFolder(None))
    page = open_page(served.host_url)
    link(page, "Editor").click()
    page.wait_for_selector("#board .ts-piece")
    page.goto(f"{served.url}play/#/play/den")
    expect(page.locator(".hero")).to_contain_text("Den")
    button(page, "Invite friends").click()
    guest = open_page(page.locator(".invite > a").inner_text(), phone=True)
    assert guest.url.startswith("http://127.0.0.2:")
    expect(guest.locator(".hero")).to_contain_text("Den")
