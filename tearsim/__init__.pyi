# The public names. `__init__.py` reads this file and imports each name when it is first used.

from .design.balance.report import Balance as Balance
from .design.balance.report import balance as balance
from .design.check import check as check
from .design.create import create as create
from .design.findings import Findings as Findings
from .design.generate.generator import generate as generate
from .design.tune.tuning import Tuning as Tuning
from .design.tune.tuning import tune as tune
from .draw.plot import plot as plot
from .draw.print.document import print_sheet as print_sheet
from .errors import InputError as InputError
from .errors import InputWarning as InputWarning
from .errors import LimitError as LimitError
from .errors import RuleError as RuleError
from .errors import TearsimError as TearsimError
from .formats.loading import load_deck as load_deck
from .formats.loading import load_game as load_game
from .formats.loading import load_sheet as load_sheet
from .formats.loading import load_tears as load_tears
from .formats.loading import replay as replay
from .formats.own_kinds import load_kind as load_kind
from .formats.saving import save_deck as save_deck
from .formats.saving import save_game as save_game
from .formats.saving import save_sheet as save_sheet
from .formats.saving import save_tears as save_tears
from .play.advice import Advice as Advice
from .play.advice import advise as advise
from .play.simulate import Simulation as Simulation
from .play.simulate import simulate as simulate
from .play.wobble import Spread as Spread
from .play.wobble import wobble as wobble
from .quest.cards import Card as Card
from .quest.cards import Deck as Deck
from .quest.game import Game as Game
from .quest.game import new_game as new_game
from .quest.scoring import Piece as Piece
from .quest.scoring import Result as Result
from .quest.scoring import score as score
from .quest.settings import Settings as Settings
from .quest.sheet import Sheet as Sheet
from .solver.solve import Plan as Plan
from .solver.solve import solve as solve
from .solver.solve import solve_game as solve_game
from .web.widget import widget as widget

__all__: list[str]
