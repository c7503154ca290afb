"""A request that is turned down, with a code that pages can rely on."""

from tearsim.errors import TearsimError


class Refusal(TearsimError):  # noqa: N818
    """`details` go to the page beside the code and the message."""

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(code, message)
        self.code, self.message, self.details = code, message, details

    def __str__(self) -> str:
        return self.message
