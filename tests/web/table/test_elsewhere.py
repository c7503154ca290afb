"""The table away from Chromium on localhost: in other browsers, over plain http, and behind a proxy."""

import signal
from contextlib import closing

import pytest
from playwright.sync_api import expect

from support.browser import FLAGS, PHONE
from support.other_browsers import connect, firefox, free_port, program, running, webkit
from support.table import eventually, refused, strip
from support.table_page import button, drag, expect_pieces, touch
from tearsim import InputError
from tearsim.web.addresses import public_url


def play_a_round(browser, url):
    browser.go(url)
    eventually(lambda: browser.text(".examples"), 60)
    for label in ("Nobody", "Play", "Start the clock"):
        browser.click(label)
    browser.drag(strip(1))
    eventually(lambda: browser.run("return document.querySelectorAll('.middle .ts-piece').length") == 2)
    browser.click("I’m done")
    eventually(lambda: "6 + chest 2 = 8" in browser.text(".verdict"))
    browser.click("On to round 2")
    eventually(lambda: browser.text(".note h2") == "Round 2")


def test_a_round_in_firefox(served, tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as browser:
        play_a_round(browser, served.host_url)
    assert served.host.totals == {"Player 1": 8}


def test_a_round_in_webkit_which_then_notices_a_dead_link(play, tmp_path_factory):
    with webkit(tmp_path_factory.mktemp("webkit")) as browser:
        server = play()
        play_a_round(browser, f"{server.url}#host={server.key}")
        server.send_signal(signal.SIGSTOP)  # its connections stay open, and nothing answers
        eventually(lambda: browser.text("#connection") == "Reconnecting…")
        server.send_signal(signal.SIGCONT)
        eventually(lambda: browser.text("#connection") == "Connected")


@pytest.fixture(scope="module")
def mapped_browser(browser):
    """A Chromium for which table.test is this machine."""
    flags = [*FLAGS, "--host-resolver-rules=MAP table.test 127.0.0.1", "--no-proxy-server"]
    path = program("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    with closing(browser.browser_type.launch(executable_path=path, args=flags)) as mapped:
        yield mapped


@pytest.fixture
def phone(mapped_browser):
    errors = []
    with closing(mapped_browser.new_context(**PHONE, reduced_motion="reduce", ignore_https_errors=True)) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
    assert not errors


def test_a_round_and_its_picture_over_plain_http(serve, phone, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "table.test")
    served = serve()
    served.host.new_game(friends=True)
    phone.goto(served.url.replace("127.0.0.1", "table.test"))
    assert phone.evaluate("isSecureContext") is False
    phone.get_by_label("Your name").fill("Bob")
    button(phone, "Join").tap()
    eventually(lambda: served.host.table["seats"])
    served.host.move("deal")
    button(phone, "Start the clock").click()
    touch(phone, strip(1))
    button(phone, "I’m done").click()
    expect(phone.locator(".pieces h2")).to_contain_text("8 points")
    button(phone, "Save a picture of this round").click()
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download").tap()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_behind_caddy_only_the_key_makes_a_host_and_only_the_invitation_gives_a_seat(serve, phone, tmp_path):
    port = free_port()
    url = f"https://table.test:{port}/games/tear/"
    served = serve(lan=False, url=url)
    # The path is stripped, so the server can't tell whether it ended in a slash.
    recipe = f"handle_path /games/tear* {{\nreverse_proxy {served.url.split('/')[2]}\n}}"
    options = "{\nadmin off\nauto_https disable_redirects\nskip_install_trust\n}"
    (tmp_path / "Caddyfile").write_text(
        f"{options}\ntable.test:{port} {{\nbind 127.0.0.1\ntls internal\n{recipe}\n}}\n"
    )
    with running(program("caddy"), "run", "--config", tmp_path / "Caddyfile", home=tmp_path):
        connect(port).close()
        eventually(lambda: list(tmp_path.rglob("table.test.crt")))
        served.host.new_game("Ann", friends=True)
        phone.goto(url.rstrip("/"))
        expect(phone.locator("h1")).to_have_text("You can’t join here")
        phone.goto(served.host.ask("table")["room"]["invites"][0]["url"])
        phone.get_by_label("Your name").fill("Bob")
        button(phone, "Join").tap()
        expect(phone.locator(".chips li")).to_have_count(2)
        expect(button(phone, "Deal the cards")).to_have_count(0)

        phone.goto(f"{url.rstrip('/')}#host={served.key}")
        button(phone, "Remove Ann").click()
        button(phone, "Deal the cards").click()
        button(phone, "Start the clock").click()
        drag(phone, strip(1))
        expect_pieces(phone, 2)
        button(phone, "I’m done").click()
        expect(phone.locator(".pieces h2")).to_contain_text("8 points")


def test_with_a_url_coming_from_loopback_earns_nothing(serve):
    served = serve(lan=False, url="https://table.test/")
    stranger, guest = served.device(), served.device()
    guest.http.base_url = f"{served.url}r/{served.host.ask('table')['room']['code']}/"
    with refused("not-host"):
        guest.ask("host", {})
    served.host.new_game("Ann", friends=True)
    join = {"game": "", "round": 0, "move": {"event": "join", "name": "Eve"}}
    for path, body in [
        ("move", join),
        *((path, None) for path in ("table", "site", "history", "sheet")),
    ]:
        with refused("not-invited"):
            stranger.ask(path, body)
    # A proxy may pass the public name on, or put its own there.
    for name, host in (("Bob", "table.test"), ("Cy", served.url.split("/")[2])):
        guest.http.headers.update({"host": host, "origin": "https://table.test"})
        guest.move("join", name)
    guest.http.headers["origin"] = "https://other.test"
    with refused("wrong-origin"):
        guest.ask("table")


def test_a_public_address_is_written_as_browsers_send_it():
    assert public_url(" HTTPS://Table.Example:443") == "https://table.example/"
    assert public_url("http://bücher.example:8080/my games") == "http://xn--bcher-kva.example:8080/my%20games/"
    for wrong in ("table.example", "ftp://x/", "https://", "https://x/#host=1", "https://x:port/"):
        with pytest.raises(InputError, match="expected an address"):
            public_url(wrong)
