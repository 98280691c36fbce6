"""Label candidates, one at a time."""

from pages.widgets.context import OpenProject


def render(project: OpenProject) -> None:
    pass
