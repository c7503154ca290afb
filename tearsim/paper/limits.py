"""The limits on a round's tears."""

from tearsim.errors import within_limit

COORDINATE = 100_000
TEARS = 1_000
STROKES = 20_000
POINTS = 200_000
BOX_PAIRS = 5_000_000
CONTACTS = 50_000
RETRACES = 5_000
#: Tears that all but coincide meet at every one of each other's crossings.
JOINTS = 400_000
#: Pairs of a vertex or crossing and a segment whose box holds it.
NEARBY = 50_000_000
#: Pairs of one ring's edges that lie close together, over all the shapes of a sheet.
CROWDING = 1_500_000


def check_contacts(count: int) -> None:
    within_limit(count, CONTACTS, "pairs of segments that cross or touch in a round")
