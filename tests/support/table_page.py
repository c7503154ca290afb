"""Hands and eyes for the table's page in Chromium."""

from playwright.sync_api import expect

import tearsim


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def pixels(page, points, *, live=True):
    """Where points of the sheet are on the screen, once it may be torn."""
    page.wait_for_selector(f".board{'.live' * live} .ts-piece")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    to_screen = (
        "(svg, points) => points.map(([x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON())"
    )
    return [{"x": at["x"], "y": at["y"]} for at in page.locator(".middle svg").first.evaluate(to_screen, points)]


def drag(page, points, *, lift=True, live=True):
    first, *rest = pixels(page, points, live=live)
    page.mouse.move(**first)
    page.mouse.down()
    for pixel in rest:
        page.mouse.move(**pixel, steps=3)
    if lift:
        page.mouse.up()


def touch(page, *fingers):
    """Each finger follows its own points."""
    screen = page.context.new_cdp_session(page)
    for n, spots in enumerate(zip(*(pixels(page, points) for points in fingers), strict=True)):
        points = [spot | {"id": finger} for finger, spot in enumerate(spots)]
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove" if n else "touchStart", "touchPoints": points})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def expect_pieces(page, count):
    expect(page.locator(".middle .ts-piece")).to_have_count(count)


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path()


def totals_shown(page):
    page.wait_for_selector(".ending")
    rows = page.locator(".score-sheet tbody tr").all()
    return {row.locator("bdi").inner_text(): int(row.locator(".total").inner_text()) for row in rows}


def totals_replayed(page):
    return {player.name: player.total for player in tearsim.replay(downloaded(page, "Download the record")).players}


def press_enter(page, name):
    """A button that has just taken another's place can't be pressed at once."""
    expect(button(page, name)).to_be_enabled()
    expect(button(page, name)).to_be_focused()
    page.keyboard.press("Enter")


def seated(open_page, served, name):
    """A phone that has joined the lobby."""
    phone = open_page(served.url, phone=True)
    phone.get_by_label("Your name").fill(name)
    button(phone, "Join").tap()
    expect(phone.locator(".chips .mine")).to_contain_text(name)
    return phone


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def choose_language(page, name):
    page.locator(".bar [data-key=language]").click()
    button(page, name).click()
    expect(page.locator("dialog")).to_have_count(0)


_CUT_OFF = """() => {
    const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
    const root = document.querySelector("dialog[open]") ?? document.body;
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text = texts.nextNode(); text; text = texts.nextNode()) {
        const parent = text.parentElement;
        if (!text.data.trim() || !parent.checkVisibility() || parent.closest("svg, option, bdi, .shown-card")) continue;
        const range = new Range();
        range.selectNode(text);
        const box = range.getBoundingClientRect();
        if (!box.width) continue;
        let [isCut, scrolls] = [box.left < -1 || box.right > innerWidth + 1, false];
        for (let node = parent; node !== document.body && !node.matches("dialog"); node = node.parentElement) {
            const [style, frame] = [getComputedStyle(node), node.getBoundingClientRect()];
            const holds = style.overflowX !== "visible" || node.matches("button, .button, .panel, .hero, .bar");
            const slack = 0.3 * parseFloat(getComputedStyle(parent).fontSize); // fonts overhang their lines
            scrolls ||= style.overflowY === "auto";
            isCut ||= holds && (box.left < frame.left - 1 || box.right > frame.right + 1);
            isCut ||= holds && !scrolls && (box.top < frame.top - slack || box.bottom > frame.bottom + slack);
        }
        for (const word of parent.closest("button:not(.card, .verdict)") ? text.data.matchAll(/\\p{L}+/gu) : []) {
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            isCut ||= range.getClientRects().length > 1;
        }
        if (isCut) faults.push(text.data);
    }
    for (const row of root.querySelectorAll(".picker, .bar, .action, .big-screen")) {
        const parts = row.matches(".big-screen") ? ":scope > :is(header, section)" : "button, input, select, a";
        const boxes = [...row.querySelectorAll(parts)].map((node) => node.getBoundingClientRect());
        const overlap = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top < b.bottom && b.top < a.bottom;
        if (boxes.some((a, n) => boxes.slice(0, n).some((b) => overlap(a, b)))) faults.push(row.textContent);
    }
    return faults;
}"""


def cut_off(page):
    """The texts that leave the screen, their button or their panel, or that are hidden, split or overlaid."""
    return page.evaluate(_CUT_OFF)
