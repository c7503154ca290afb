"""Tear virtual paper and score it exactly. The names in `__all__` are public; every module here is private."""

import lazy_loader as _lazy_loader

from tearsim.display import Drawable as _Drawable

# Lazy, so that a command starts, and can handle Ctrl-C, before NumPy and Shapely are imported.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def _notebook_png(subject: _Drawable) -> bytes:
    from tearsim.draw.plot import notebook_png  # late: matplotlib is slow to import

    return notebook_png(subject)


_Drawable._to_png = _notebook_png
