"""Plotly charts that keep their zoom while points arrive."""

from collections.abc import Sequence
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from doubleread.report.plots import Figure, with_footnote
from pages.widgets.component import mount
from pages.widgets.context import OpenProject
from pages.widgets.links import follow


async def _plotly_script(request: Request) -> FileResponse:
    """The copy that comes with Plotly's package, so that no other host is asked."""
    script = files("plotly") / "package_data" / "plotly.min.js"
    return FileResponse(str(script), media_type="text/javascript")


PLOTLY_ROUTE = Route("/plotly.min.js", _plotly_script)


def show_chart(
    project: OpenProject, figure: Figure, label: str, view: object = "", notes: Sequence[str] = ()
) -> None:
    """Zoom and hidden lines last for as long as `view` stays the same.

    `notes` are warnings or filters that hold for this picture, beyond those of the page.
    """
    data = {
        "figure": with_footnote(figure, project.basis(notes=notes).under_picture()),
        "label": label,
        "name": project.file_name(label),
        "view": repr((project.name, view)),
    }
    mounted = mount("chart", f"chart-{label}", data, isolated=False, on_picked_change=lambda: None)
    if mounted.picked:
        follow(project, mounted.picked["view"])
