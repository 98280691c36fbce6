"""A changed copy of a frozen value.

Most values are dataclasses. Those that exist for each span or document are msgspec's Structs, which
are made, hashed and sorted several times as fast.
"""

import dataclasses
from typing import TYPE_CHECKING

from msgspec import Struct, structs

if TYPE_CHECKING:  # under this name, mypy checks the fields of both kinds
    from dataclasses import replace as replace  # noqa: TID251
else:

    def replace(value, /, **changes):
        kind = structs if isinstance(value, Struct) else dataclasses
        return kind.replace(value, **changes)
