"""Word lists that put up candidates."""

from pages.widgets.context import OpenProject


def render(project: OpenProject) -> None:
    pass
