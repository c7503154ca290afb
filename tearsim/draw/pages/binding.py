"""Putting pages in the order that the printer needs, and saying how to print them."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject

from tearsim.draw.lettering import printable
from tearsim.draw.printer import Printer

Pages = list[Figure | None]  # None is a blank page


@dataclass(frozen=True)
class Section:
    name: str
    fronts: tuple[Figure, ...]
    #: One for each front, or none.
    backs: tuple[Figure, ...] = ()
    copies: int = 1
    #: Whether the backs are worth a second pass through a one-sided printer.
    needs_backs: bool = True

    def refed(self) -> bool:
        return bool(self.backs) and self.needs_backs

    def pages(self, *, one_sided: bool) -> Pages:
        if one_sided:
            return [*self.fronts * self.copies, *self.backs * self.copies * self.refed()]
        backs = self.backs or (None,) * len(self.fronts)
        return [page for leaf in zip(self.fronts, backs, strict=True) for page in leaf] * self.copies


def bind(sections: Sequence[Section], printer: Printer, title: str, *, one_sided: bool) -> bytes:
    """Each figure is drawn once, so copies add next to nothing to the file."""
    pages = [page for section in sections for page in section.pages(one_sided=one_sided)]
    figures, buffer = [figure for figure in dict.fromkeys(pages) if figure], io.BytesIO()
    with PdfPages(buffer) as document:
        for figure in figures:
            document.savefig(figure)
    drawn, writer = dict(zip(figures, PdfReader(buffer).pages, strict=True)), PdfWriter()
    for page in pages:
        if page:
            writer.add_page(drawn[page])
        else:
            writer.add_blank_page()
    writer.add_metadata({"/Title": printable(title), "/Creator": "tearsim"})
    # Viewers that heed these open their print dialogue with the right settings.
    duplex = "/Simplex" if one_sided else f"/DuplexFlip{printer.flip.title()}Edge"
    wishes = {"/PrintScaling": "/None", "/Duplex": duplex}
    writer.create_viewer_preferences().update({NameObject(key): NameObject(wish) for key, wish in wishes.items()})
    bound = io.BytesIO()
    writer.write(bound)
    return bound.getvalue()


def steps(sections: Sequence[Section], printer: Printer, *, one_sided: bool) -> tuple[str, ...]:
    sides = "on one side" if one_sided else f"on both sides, flipping on the {printer.flip} edge"
    lines = [f'Print on {printer.paper_name} at 100% ("actual size", not "fit to page"), {sides}.']
    first = 1
    for section in sections:
        count = len(section.pages(one_sided=one_sided))
        if one_sided and section.refed():
            end = "same" if printer.flip == "long" else "other"
            lines += [
                f"{_span(first, count // 2)}: the front of {section.name}. Print this first, and let it dry.",
                f"Put that paper back in the tray with its blank side to be printed and the {end} end going in first.",
                f"{_span(first + count // 2, count // 2)}: the back of {section.name}.",
            ]
        else:
            lines.append(f"{_span(first, count)}: {section.name}.")
        first += count
    return tuple(lines)


def _span(first: int, count: int) -> str:
    return f"Page {first}" if count == 1 else f"Pages {first}-{first + count - 1}"
