"""How sheets and results show themselves in a notebook."""


class Drawable:
    def _repr_png_(self) -> bytes:
        from tearsim.draw.notebook import notebook_png  # late: drawing knows the rules, not the other way round

        return notebook_png(self)
