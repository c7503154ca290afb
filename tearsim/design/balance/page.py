"""The report as one HTML page: advice first, then the ranking, then each sheet's figures. It loads nothing."""

from collections.abc import Iterator, Sequence
from importlib.resources import files

from tearsim.design.balance.appraisal import MARKS, Appraisal, Mark
from tearsim.design.balance.card_advice import on_deck
from tearsim.design.balance.markup import Html, bar, table, tag
from tearsim.design.balance.page_art import Art
from tearsim.design.balance.page_sheet import advice_list, emblem, figures, section, status
from tearsim.design.balance.records import TRIALS
from tearsim.design.balance.sheet_advice import on_sheet, verdict
from tearsim.quest.words import counted
from tearsim.solver.limits import LENGTH, NECK

_HEAD = Html(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
_PARADE = 7


def page(ranked: Sequence[Appraisal], *, effort: float, seed: int) -> str:
    art, best = Art(), ranked[0]
    title = best.name if len(ranked) == 1 else counted(len(ranked), "layout")
    parade = sorted(best.survey.sheet.supply, key=lambda kind: (kind.category, kind.name))[:_PARADE]
    header = tag(
        "header.top",
        tag("div", tag("p.kicker", "Balance report"), tag("h1", title), tag("p", verdict(ranked))),
        tag("div.parade", map(art.emblem, parade)),
    )
    main = tag("main", (_one if len(ranked) == 1 else _many)(ranked, art), _method(effort, seed))
    style = Html(files(__package__).joinpath("page.css").read_text(encoding="utf-8"))
    head = tag("head", _HEAD, tag("title", f"Balance report: {title}"), tag("style", style))
    return "<!doctype html>\n" + tag("html", head, tag("body", art.definitions(), header, main), lang="en") + "\n"


def _one(ranked: Sequence[Appraisal], art: Art) -> Iterator[Html]:
    yield _advice("What to change", ranked[0], art)
    yield _rating(ranked[0])
    yield from figures(ranked[0], art)


def _many(ranked: Sequence[Appraisal], art: Art) -> Iterator[Html]:
    best = ranked[0]
    if found := on_deck(ranked):
        cards = [card for sheet in ranked for card in sheet.survey.cards]
        yield section("What to change in the deck", "", advice_list(found, cards, best.survey.sheet, art))
    yield _advice(f"What to change on {best.name}", best, art)
    yield _ranking(ranked)
    yield _shares(ranked, art)
    for rank, sheet in enumerate(ranked, 1):
        summary = tag("summary", f"{rank}. {sheet.name}", tag("small", f"{sheet.rating:.0f} of 100"))
        own = () if sheet is best else _advice("What to change", sheet, art)
        yield tag("details", summary, tag("div", own, figures(sheet, art), id=f"sheet-{rank}"), open=rank == 1)


def _advice(title: str, sheet: Appraisal, art: Art) -> Html:
    return section(title, "", advice_list(on_sheet(sheet), sheet.survey.cards, sheet.survey.sheet, art))


def _named(rank: int, sheet: Appraisal) -> Html:
    return tag("th", tag("a", f"{rank}. {sheet.name}", href=f"#sheet-{rank}"), scope="row")


def _rating(sheet: Appraisal) -> Html:
    marks = (
        tag(
            "li",
            tag("b", f"{mark.title}: {sheet.marks[name]:.0%}"),
            bar(sheet.marks[name]),
            tag("small", _meaning(mark)),
        )
        for name, mark in MARKS.items()
    )
    return section(f"Rating: {sheet.rating:.0f} of 100", "", tag("ul.marks", marks))


def _meaning(mark: Mark) -> str:
    return f"{mark.meaning} ({mark.weight} points)"


def _ranking(ranked: Sequence[Appraisal]) -> Html:
    rows = (
        [
            _named(rank, sheet),
            tag("td.rating", f"{sheet.rating:.0f}"),
            tag("td", f"{sheet.par():.1f}"),
            [tag("td", f"{sheet.marks[name]:.0%}", bar(sheet.marks[name])) for name in MARKS],
        ]
        for rank, sheet in enumerate(ranked, 1)
    )
    key = (tag("li", tag("b", mark.title), f": {_meaning(mark)}") for mark in MARKS.values())
    heads = ["Layout", "Rating", "Par", *(mark.title for mark in MARKS.values())]
    return section("Ranking", "", table("plain", heads, rows), tag("ul.key", key))


def _shares(ranked: Sequence[Appraisal], art: Art) -> Html:
    shown = {card: sheet.survey.sheet for sheet in reversed(ranked) for card in sheet.survey.cards}
    cards = sorted(shown, key=lambda card: ("boss", "monster", "bonus").index(card.type))

    def row(rank: int, sheet: Appraisal) -> Iterator[Html]:
        yield _named(rank, sheet)
        standings = {standing.card: standing for standing in sheet.cards}
        for one in map(standings.get, cards):
            yield tag("td", [f"{one.share:.0%}", status(one.status)] if one else "–")

    heads = ["Layout", *([emblem(card, shown[card], art), card.name] for card in cards)]
    lead = "Each card’s share of the points in its rounds. A dash is a card that the layout can’t supply."
    return section(
        "Cards across the layouts", lead, table("plain.shares", heads, map(row, range(1, len(ranked) + 1), ranked))
    )


def _method(effort: float, seed: int) -> Html:
    return tag(
        "footer",
        f"Made by tearsim with effort {effort:g} and seed {seed}. Par is the best that the solver found with "
        f"{LENGTH:g} mm of tearing and no neck under {NECK:g} mm; a better plan may exist, and another seed may move a "
        f"par by a point or two. Each wobble is {TRIALS} trials. The hands’ sizes, the thresholds and the rating’s "
        "weights are assumptions, and suggested values are a first guess: change one thing and run it again.",
    )
