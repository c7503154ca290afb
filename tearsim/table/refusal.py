"""A request that is turned down, with a code that pages can rely on."""

from tearsim.errors import TearsimError


class Refusal(TearsimError):  # noqa: N818
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
