"""Small sheets in flat colours, and ways to read pictures and PDF pages back."""

import io
from io import BytesIO

import numpy as np
import pypdfium2
import shapely
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from PIL import Image

import tearsim
from tearsim.draw.saving import figure_bytes

MM = 25.4 / 72
AWKWARD = "$x_1$ <b>&\\frac Пещера 龍\x07"
COLOURS = {"wand": "#ff00ff", "imp": "#00ffff", "ogre": "#00ff00", "gem": "#0000ff", "hex": "#ff8000"}
CATEGORIES = {"wand": "weapon", "imp": "monster", "ogre": "boss", "gem": "treasure", "hex": "curse"}
FLAG = [[0, 0], [10, 0], [10, 3], [3, 3], [3, 7], [0, 7]]  # unlike its mirror image, however it is turned


def flat_sheet(width=100, height=140, *, origin=(0, 0), **changes):
    """One icon of each colour. The gem lies behind the wand, and the hex behind the ogre."""
    kinds = {
        name: {"category": CATEGORIES[name], "art": [{"polygon": FLAG, "fill": COLOURS[name]}]} for name in COLOURS
    }
    kinds["gem"]["value"], kinds["hex"]["value"] = 3, 2

    def icon(kind, x, y, rotate):
        return {"kind": kind, "at": [origin[0] + x * width, origin[1] + y * height], "size": 12, "rotate": rotate}

    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]]) + origin
    data = {
        "name": "Flat",
        "outline": corners.tolist(),
        "kinds": kinds,
        "front": [icon("wand", 0.2, 0.15, 0), icon("imp", 0.8, 0.2, 30), icon("ogre", 0.3, 0.85, 100)],
        "back": [icon("gem", 0.8, 0.15, 20), icon("hex", 0.7, 0.85, 200)],
    }
    return tearsim.load_sheet(data | changes)


def card(card_id, card_type, front, points=4, **rules):
    return {"id": card_id, "type": card_type, "quests": [{"front": front, "points": points, **rules}]}


def flat_deck(*more):
    monsters = [card(f"imp-{n}", "monster", {"wand": 1, "imp": 1}, n) for n in (5, 6, 7)]
    return tearsim.load_deck({"cards": [card("ogre", "boss", {"ogre": 1}, 9), *monsters, *more]})


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_text()]


def pixels(figure, dpi=72):
    return np.asarray(Image.open(io.BytesIO(figure_bytes(figure, "png", dpi=dpi))).convert("RGB"))


def where(image, colour, slack=12):
    """The x and y of the middles of the pixels that have a colour."""
    wanted, found = np.array(to_rgb(colour)) * 255, True
    for channel, value in enumerate(wanted):
        found &= (image[..., channel] >= value - slack) & (image[..., channel] <= value + slack)
    return np.argwhere(found)[:, ::-1] + 0.5


class Page:
    """A PDF page as printed, in millimetres from its top left corner."""

    def __init__(self, pdf, number, per_mm=10):
        page = pypdfium2.PdfDocument(pdf)[number]
        self.size = np.array(page.get_size()) * MM
        self.image = np.asarray(page.render(scale=per_mm * MM).to_pil().convert("RGB"))
        self.pixel = self.size / self.image.shape[1::-1]

    def spots(self, colour):
        return where(self.image, colour, slack=100) * self.pixel

    def ink(self, left, top, right, bottom):
        """The darkness of each pixel in a box, and the x and y of their middles."""
        (x0, y0), (x1, y1) = (np.array([[left, top], [right, bottom]]) / self.pixel).round().astype(int)
        x, y = (np.arange(x0, x1) + 0.5) * self.pixel[0], (np.arange(y0, y1) + 0.5) * self.pixel[1]
        return 1 - self.image[y0:y1, x0:x1].mean(axis=2) / 255, x, y

    def upright_line(self, x, y, reach=1.0):
        """Where exactly a line crosses the level `y`, near `x`."""
        dark, across, _ = self.ink(x - reach, y - 0.3, x + reach, y + 0.3)
        return np.average(across, weights=dark.sum(axis=0))

    def level_line(self, x, y, reach=1.0):
        dark, _, down = self.ink(x - 0.3, y - reach, x + 0.3, y + reach)
        return np.average(down, weights=dark.sum(axis=1))

    def through(self, spots, flip):
        """ComplexPoints of a back page, as they lie behind the front once the printer has turned the paper."""
        axis, spots = (0 if flip == "long" else 1), np.array(spots, dtype=float)
        spots[..., axis] = self.size[axis] - spots[..., axis]
        return spots


def page_texts(pdf):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


def furthest_from(shape, spots):
    return shapely.distance(shape, shapely.points(spots)).max()


def sheet_pdf(sheet, **options):
    buffer = BytesIO()
    tearsim.print_sheet(sheet, buffer, **options)
    return buffer.getvalue()
