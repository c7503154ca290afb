"""The drawings in a photograph or scan of drawing pages."""

import threading
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tearsim.errors import InputError, InputWarning, blame, within_limit
from tearsim.formats.drawing_page.drawings import Drawing
from tearsim.formats.pictures.coding import decoded, on_white
from tearsim.language import N_, _

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PDF_PAGES = 100
#: Pixels on a picture's longer side. The second is for a page that is small in its photograph.
_SIZES = (1900, 3800)
_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe

_NO_PAGE = N_(
    "No drawing page was found. Take the photograph again: from above, sharp, "
    "with the whole page and its four corner squares in view."
)
_CUT_OFF = N_(
    "A corner of the page is cut off, hidden or blurred. Take the photograph again, "
    "with all four corner squares in view."
)
_PART_OF_A_PAGE = N_("Part of a page is hidden. If a drawing is missing, take the photograph again.")


class NoPageError(InputError):
    """A picture shows no corner code of a drawing page."""


def read_pages(data: bytes, source: str) -> list[Drawing]:
    """The drawings in a picture or PDF file, box by box and not yet named. `source` names it, and is never opened."""
    with blame(source):
        if b"%PDF-" in data[:1024]:
            return _from_pdf(data, source)
        picture = decoded(data, _SIZES[0])
        try:
            return _from_picture(on_white(picture), source)
        except InputError:
            if max(picture.size) < _SIZES[0] or (larger := decoded(data, _SIZES[1])).size == picture.size:
                raise
        return _from_picture(on_white(larger), source)


def _within(source: str, text: str) -> str:
    return f"{source}: {text}" if source else text


def _note(source: str, message: str) -> None:
    warnings.warn(_within(source, message), InputWarning, stacklevel=3)


def _from_picture(picture: "Image", source: str) -> list[Drawing]:
    # Late: these need Pillow, SciPy and ZXing.
    from PIL import ImageOps

    from tearsim.formats.drawing_page.boxes import boxed_drawings
    from tearsim.formats.drawing_page.corners import find_codes, find_pages

    codes = find_codes(picture)
    if not codes:
        raise NoPageError(_(_NO_PAGE))
    if len(codes) > 2 and not find_pages(codes):  # a front camera saves a mirror image
        picture = ImageOps.mirror(picture)
        codes = find_codes(picture)
    pages = [page for page in find_pages(codes) if page.lies_within(picture)]
    if not pages:
        raise InputError(_(_CUT_OFF))
    # One spare code is the corner of the next page on the table.
    if any(len(page.codes) < 4 for page in pages) or len(codes) > 4 * len(pages) + 1:
        _note(source, _(_PART_OF_A_PAGE))
    return [
        Drawing(box.category, box.value, image, page.layout.language, source)
        for page in pages
        for box, image in boxed_drawings(picture, page)
    ]


def _from_pdf(data: bytes, source: str) -> list[Drawing]:
    """Scanners add blank backs, so pages without codes are passed over."""
    drawings: list[Drawing] = []
    others: list[int] = []
    number = 0
    for number, picture in enumerate(_pdf_pages(data), 1):
        place = _("page {number}", number=number)
        try:
            with blame(place):
                drawings += _from_picture(picture, _within(source, place))
        except NoPageError:
            others.append(number)
    if len(others) == number:
        raise NoPageError(_(_NO_PAGE))
    if others:
        message = _("These pages show no drawing page, and were left out: {pages}", pages=", ".join(map(str, others)))
        _note(source, message)
    return drawings


def _pdf_pages(data: bytes) -> Iterator["Image"]:
    import pypdfium2

    try:
        with _PDFIUM_LOCK:
            document = pypdfium2.PdfDocument(data)
            pages = len(document)
        try:
            within_limit(pages, MAX_PDF_PAGES, "pages in a PDF")
            for number in range(pages):
                with _PDFIUM_LOCK:
                    page = document[number]
                    picture = page.render(scale=_SIZES[0] / max(page.get_size())).to_pil().convert("RGB")
                    page.close()
                yield picture
        finally:
            with _PDFIUM_LOCK:
                document.close()
    except pypdfium2.PdfiumError:
        raise InputError(_("This PDF is damaged or needs a password. Scan the page again.")) from None
