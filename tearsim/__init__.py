"""Tear virtual paper and score it exactly. The names in `__all__` are public; every module here is private."""

from tearsim.design.balance.report import Balance, balance
from tearsim.design.check import check
from tearsim.design.findings import Findings
from tearsim.design.generate import generate
from tearsim.draw.plot import plot
from tearsim.draw.printing import print_sheet
from tearsim.errors import InputError, InputWarning, LimitError, RuleError, TearsimError
from tearsim.formats.loading import load_deck, load_game, load_sheet, load_tears, replay
from tearsim.formats.own_kinds import load_kind
from tearsim.formats.saving import save_deck, save_game, save_sheet, save_tears
from tearsim.quest.cards import Card, Deck
from tearsim.quest.deal import new_game
from tearsim.quest.game import Game
from tearsim.quest.result import Piece, Result
from tearsim.quest.scoring import score
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.solver.plan import Plan
from tearsim.solver.solve import solve, solve_game
from tearsim.solver.wobble import Spread, wobble
from tearsim.web.widget import widget

__all__ = [
    "Balance",
    "Card",
    "Deck",
    "Findings",
    "Game",
    "InputError",
    "InputWarning",
    "LimitError",
    "Piece",
    "Plan",
    "Result",
    "RuleError",
    "Settings",
    "Sheet",
    "Spread",
    "TearsimError",
    "balance",
    "check",
    "generate",
    "load_deck",
    "load_game",
    "load_kind",
    "load_sheet",
    "load_tears",
    "new_game",
    "plot",
    "print_sheet",
    "replay",
    "save_deck",
    "save_game",
    "save_sheet",
    "save_tears",
    "score",
    "solve",
    "solve_game",
    "widget",
    "wobble",
]
