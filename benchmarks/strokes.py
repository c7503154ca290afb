#!/usr/bin/env python3
"""What a stroke costs the server, beside the second release, and what a phone downloads.

    strokes.py [PLAYERS]

Each of 8 players sends rooms.py's 20 strokes to `tearsim play`, as fast as they are answered. The two servers take
turns. The cost is the CPU time of the server's process, with HTTP, the journal and the reply.

The download is every reply, headers included, that Chromium gets on a phone's first visit to a room, up to a started
round on the meadow; and then what it gets for a rematch, on the same layout and on a fresh one.
"""

import asyncio
import shutil
import sys

from beside import ROOT, second_release
from playwright.async_api import async_playwright
from rooms import SETUP, Phone, move, seated, server, strokes

STROKES = 20


async def stroke_costs(players):
    arguments = ("play", "--no-browser", "--url", "http://127.0.0.1/", "--games")
    with second_release() as old, server(old, *arguments) as before, server(ROOT, *arguments) as after:
        tables = []
        for process, port, key, _ in (before, after):
            host = Phone(port, token=key)
            game = await seated([host])
            tables.append((process, host, game))
        used = [0.0, 0.0]
        for seed in range(players + 1):  # the first one warms both up
            for n, (process, host, _) in enumerate(tables):
                await host.ask("api/new-game", {"setup": SETUP})
                game = (await host.ask("api/table"))["table"]["id"]
                await host.ask("api/move", move(game, 1, "start"))
                bodies, began = list(strokes(game, "0", seed, STROKES, says_have=n == 1)), sum(process.cpu_times()[:2])
                for body in bodies:
                    await host.send("api/move", body)
                used[n] += (sum(process.cpu_times()[:2]) - began) * bool(seed)
    old_cost, cost = (1000 * seconds / (players * STROKES) for seconds in used)
    print(f"A stroke: {cost:.1f} ms of CPU, {old_cost:.1f} ms in release 2: {cost / old_cost:.2f}x (target: 0.5x)")


async def downloads():
    with server(ROOT, "serve", "--data") as (_, port, _, _):
        host = Phone(port)
        room = await host.ask("rooms", b"")
        host = host.another(f"/r/{room['code']}/")
        await seated([host])
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = await browser.new_page(viewport={"width": 390, "height": 780}, is_mobile=True, has_touch=True)
            network, sizes = await page.context.new_cdp_session(page), []
            await network.send("Network.enable")
            network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))

            async def show(title, target, request):
                await host.ask("api/new-game", request | {"force": True})
                game = (await host.ask("api/table"))["table"]["id"]
                await host.ask("api/move", move(game, 1, "start"))
                await page.wait_for_timeout(3000)
                await page.get_by_role("button", name="I’m done").wait_for()
                print(f"{title}: {sum(sizes) / 1000:.1f} kB in {len(sizes)} replies (target: under {target} kB)")
                sizes.clear()

            await page.goto(room["join_url"])
            await page.get_by_label("Your name").fill("Bob")
            await page.get_by_role("button", name="Join", exact=True).tap()
            while len((await host.ask("api/table"))["table"]["seats"]) < 2:
                await asyncio.sleep(0.1)
            await show("A phone's first load", 200, {})
            await show("A rematch", 20, {})
            await show("A rematch on a fresh layout", 20, {"setup": SETUP | {"layout": "fresh"}})
            await browser.close()


if __name__ == "__main__":
    asyncio.run(stroke_costs(int(sys.argv[1]) if sys.argv[1:] else 8))
    asyncio.run(downloads())
