import click

import tearsim
from tearsim.cli import plotting
from tearsim.cli.verdicts import print_verdicts
from tearsim.formats import builtin
from tearsim.quest.grammar import counted, listed
from tearsim.terminal import console, plain

_SHEET = builtin.SHEET_NAMES[0]


@click.command("demo")
@plotting.plot_to("tearsim-demo.png")
def command(picture: plotting.PictureRequest) -> None:
    """Tear and score a built-in example, and draw it."""
    result, screen = _example(), console()
    cards = listed(card.name for card in result.cards)
    screen.print(f"The {_SHEET}, after {counted(len(result.tears), 'tear')}, with the cards {cards}:\n")
    print_verdicts(result)
    picture.save(result)
    if picture.path:
        screen.print(plain(f"Picture: {picture.path.absolute()}"), soft_wrap=True, new_line_start=True)
    screen.print(_hints(result), soft_wrap=True)


def _example() -> tearsim.Result:
    """The first game's boss, with the monster that the example tears do best against."""
    sheet, deck = tearsim.load_sheet(_SHEET), tearsim.load_deck()
    tears, boss = tearsim.load_tears(builtin.example_tears_file(_SHEET)), deck.suited("boss", sheet)[0]
    results = (tearsim.score(sheet, tears, [boss, monster]) for monster in deck.suited("monster", sheet))
    return max(results, key=lambda result: result.total)


def _hints(result: tearsim.Result) -> str:
    tears, flags = builtin.example_tears_file(_SHEET).name, " ".join(f"--card {card.id}" for card in result.cards)
    return f"""
Tear it yourself, in a browser:
  tearsim play
Or on real paper:
  tearsim print {_SHEET} --cards --score-sheet --rules --out game.pdf
Or edit these tears and score them again:
  tearsim list --export mine
  tearsim score {_SHEET} mine/{tears} {flags}"""
