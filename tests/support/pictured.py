"""A sheet whose one kind is a picture."""

import base64
import io

from PIL import Image

import tearsim

RED, BLUE, GREEN = "#ff0000", "#0000ff", "#00ff00"


def pictured_sheet(**changes):
    """The picture is red at the top left and blue at the bottom right. Outside the silhouette it is green."""
    image, file = Image.new("RGB", (90, 90), GREEN), io.BytesIO()
    image.paste("#808080", (10, 10, 80, 80))
    image.paste(RED, (15, 15, 45, 45))
    image.paste(BLUE, (45, 45, 75, 75))
    image.save(file, "png")
    picture = {"data": f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}", "box": [0, 0, 90, 90]}
    art = [{"polygon": [[15, 15], [75, 15], [75, 75], [15, 75]], "fill": "#808080"}]
    data = {
        "version": 2,
        "size": [100, 140],
        "kinds": {"flag": {"category": "weapon", "art": art, "picture": picture}},
        "front": [
            {"kind": "flag", "at": [50, 30], "size": 30},
            {"kind": "flag", "at": [50, 100], "size": 30, "rotate": 90},
        ],
    }
    return tearsim.load_sheet(data | changes)
