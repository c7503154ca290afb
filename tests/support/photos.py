"""Drawings as a phone would photograph them, with the true outline of each."""

import io

import numpy as np
import shapely
import shapely.affinity
from PIL import Image, ImageDraw, ImageFilter

from support.svg import noted
from tearsim.formats.own_kinds import parse_kind
from tearsim.formats.pictures.cutout import Cutout

FISH = [
    (8, 50),
    (25, 28),
    (52, 20),
    (60, 4),
    (70, 24),
    (78, 38),
    (96, 20),
    (92, 50),
    (96, 80),
    (78, 62),
    (55, 76),
    (28, 72),
]
WHITE = (244, 242, 236)


def drawing(size=(1200, 900), *, paper=WHITE, fill=None, pen=(30, 35, 70), width=0.004, gap=0, ruled="", share=0.6):
    """A fish with an eye, `share` of the page's shorter side long. The pen's `width` is a share of that side too."""
    page = Image.new("RGB", size, paper)
    draw, side = ImageDraw.Draw(page), min(size)
    if ruled:
        thin = max(1, round(side / 700))
        for at in range(side // 9, max(size), side // 26):
            draw.line([(0, at), (size[0], at)], (150, 180, 220), thin)
            if ruled == "grid":
                draw.line([(at, 0), (at, size[1])], (150, 180, 220), thin)
        draw.line([(size[0] // 7, 0), (size[0] // 7, size[1])], (225, 130, 140), thin)
    points = (np.array([*FISH, FISH[0], (30, 45)]) - (52, 42)) * share * side / 88 + np.array(size) / 2
    if fill:
        draw.polygon(points[:-1].ravel().tolist(), fill)
    if pen:
        line = points[:-1].copy()
        line[-1] += (line[-2] - line[-1]) * gap * 88 / 30
        draw.line(line.ravel().tolist(), pen, max(1, round(width * side)), joint="curve")
    eye = share * side / 30
    draw.ellipse([*(points[-1] - eye), *(points[-1] + eye)], pen or "black")
    return page


def on_table(page, colour=(130, 85, 50), *, grain=14, turn=7, zoom=0.8, shift=(0, 0)):
    rng = np.random.default_rng(1)
    streaks = Image.fromarray(rng.normal(0, grain, (120, 6)).astype(np.float32)).resize(page.size, Image.BICUBIC)
    table = Image.fromarray((np.asarray(streaks)[..., None] + colour).clip(0, 255).astype(np.uint8))
    sheet = page.convert("RGBA").resize([round(zoom * side) for side in page.size], Image.LANCZOS)
    sheet = sheet.rotate(turn, Image.BICUBIC, expand=True)
    x, y = ((np.array(page.size) - sheet.size) / 2 + np.multiply(shift, page.size)).astype(int).tolist()
    shade = sheet.getchannel("A").filter(ImageFilter.BoxBlur(3)).point(lambda value: value // 4)
    table.paste("black", (x + 2, y + 3), shade)
    table.paste(sheet, (x, y), sheet)
    return table


def photographed(page, *, falloff=0.25, shadow=0, blur=0.03, tint=(1, 1, 1), noise=4, specks=25):
    """Uneven light, a hand's shadow across one side of the figure, dust and sensor noise."""
    rng, (width, height) = np.random.default_rng(0), page.size
    page = page.copy()
    for x, y in rng.uniform(0, 1, (specks, 2)) * page.size:
        ImageDraw.Draw(page).ellipse([x, y, x + width / 400, y + width / 400], (90, 85, 80))
    x, y = np.linspace(0, 1, width, dtype=np.float32), np.linspace(0, 1, height, dtype=np.float32)[:, None]
    light = 1 - falloff * (0.6 * x + 1.6 * (y - 0.4) ** 2)
    shade = np.clip((x + 0.5 * y + 0.05 * np.sin(9 * y) - 0.8) / blur + 0.5, 0, 1)
    lit = light[..., None] * (1 - shadow * shade[..., None] * np.float32([1.05, 1, 0.9])) * np.float32(tint)
    grain = noise * rng.standard_normal((height, width, 1), dtype=np.float32)
    return Image.fromarray((np.asarray(page) * lit + grain).clip(0, 255).astype(np.uint8))


def cut_out(colour=(220, 60, 40), size=500):
    """The fish on a clear background."""
    image = Image.new("RGBA", (size, size))
    ImageDraw.Draw(image).polygon((np.array(FISH) * size / 100).ravel().tolist(), colour)
    return image


def saved(image, form="JPEG", **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


def kind_of(content, name="fish", **settings):
    content = (
        content if isinstance(content, bytes | str) else saved(content, "PNG" if content.mode == "RGBA" else "JPEG")
    )
    return noted(parse_kind, name, "monster", content, "fish.png", cutout=Cutout(**settings))


def colour_at(kind, x, y):
    """Of its picture, at a point of its silhouette."""
    left, top, right, bottom = kind.pictured.box
    image = kind.picture.image()
    return image.getpixel(((x - left) / (right - left) * image.width, (y - top) / (bottom - top) * image.height))[:3]


def overlap(kind, turn=0):
    """Intersection over union of a kind's silhouette and the fish."""
    true = shapely.affinity.rotate(shapely.Polygon(FISH), -turn)
    low, high = np.reshape(true.bounds, (2, 2))
    true = shapely.transform(true, lambda points: (points - (low + high) / 2) / (high - low).max())
    return (kind.silhouette & true).area / (kind.silhouette | true).area
