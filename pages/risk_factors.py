"""Heart-disease risk factors in a note."""

from pages.widgets.context import OpenProject


def render(project: OpenProject) -> None:
    pass
