"""Pickling values that cache what they compute."""

from dataclasses import fields
from typing import Any


class PicklesFields:
    """For a dataclass with cached properties. Another thread may be filling those, so only its fields are pickled."""

    def __getstate__(self: Any) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
