"""A request that is turned down, with a code that pages can rely on."""

from tearsim.errors import InputError, LimitError, RuleError, TearsimError


class Refusal(TearsimError):  # noqa: N818
    def __init__(self, code: str, message: str, *, status: int = 409) -> None:
        super().__init__(message)
        self.code = code
        self.status = status


def as_refusal(error: TearsimError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    code = "over-limit" if isinstance(error, LimitError) else "rule" if isinstance(error, RuleError) else "bad-input"
    return Refusal(code, str(error), status=422 if isinstance(error, InputError) else 400)
