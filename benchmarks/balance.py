"""What a default `balance` of one sheet costs, counted in default solves. Both run in this process."""

import time

import tearsim

if __name__ == "__main__":
    sheet, deck = tearsim.load_sheet("meadow"), tearsim.load_deck()
    start = time.perf_counter()
    tearsim.solve(sheet, [deck["tough-cyclops"], deck["skeleton"]])
    one = time.perf_counter() - start  # a default solve goes by the clock, so a busy machine doesn't shorten it
    start = time.process_time()
    page = tearsim.balance(sheet, workers=1).to_html()
    whole = time.process_time() - start
    print(f"a default solve: {one:.1f} s; balance of the meadow: {whole:.0f} CPU s, for {len(page) / 1e3:.0f} kB")
    print(f"balance costs {whole / one:.1f} default solves (target: at most 20)")
