"""The formats, found by being in the folder `tools`."""

import importlib
import pkgutil
from functools import cache

from doubleread.errors import DoublereadError
from doubleread.formats import tools
from doubleread.formats.interface import Format


@cache
def all_formats() -> dict[str, Format]:
    """By name, in the order in which they are asked whether a file is theirs."""
    names = (module.name for module in pkgutil.iter_modules(tools.__path__))
    modules = (importlib.import_module(f"{tools.__name__}.{name}") for name in names)
    found: list[Format] = [module.FORMAT for module in modules if hasattr(module, "FORMAT")]
    return {one.name: one for one in sorted(found, key=lambda one: (one.rank, one.name))}


def format_named(name: str) -> Format:
    if name not in all_formats():
        choices = ", ".join(sorted(all_formats()))
        raise DoublereadError(f"There is no format “{name}”. Choose one of: {choices}.")
    return all_formats()[name]


def writable_formats() -> dict[str, Format]:
    return {name: one for name, one in sorted(all_formats().items()) if one.write}
