"""Why the coders differ, and what to fix."""

from pages.widgets.context import OpenProject


def render(project: OpenProject) -> None:
    pass
