"""Our own widgets: a JavaScript module and a style sheet in browser/, with no build step."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

BROWSER_FILES = Path(__file__).with_name("browser")
_MODULES = {file.name: file.read_bytes() for file in sorted(BROWSER_FILES.glob("*.js"))}
# The address changes with the code, so a browser may keep each module and never mixes two versions.
_FOLDER = f"widgets/{hashlib.sha256(b''.join(_MODULES.values())).hexdigest()[:12]}"


async def _module(request: Request) -> Response:
    if (code := _MODULES.get(request.path_params["name"])) is None:
        return Response(status_code=404)
    lasting = {"cache-control": "private, max-age=31536000, immutable"}
    return Response(code, headers=lasting, media_type="text/javascript")


MODULE_ROUTE = Route(f"/{_FOLDER}/{{name}}", _module)


def mount(
    name: str,
    key: str,
    data: dict[str, Any],
    styles: tuple[str, ...] = (),
    isolated: bool = True,
    **callbacks: Callable[[], None],
) -> Any:
    """`styles` names the style sheets that come before the widget's own."""
    # Streamlit runs a script from a blob, from which a plain import finds no relative address.
    script = f"""const widget = await import(new URL("{_FOLDER}/{name}.js", location.href));
        export default widget.default;"""
    component: Callable[..., Any] = st.components.v2.component(
        f"doubleread_{name}",
        js=script,
        css=_style_sheet(("elements", *styles, name)),
        isolate_styles=isolated,
    )
    # What is not JSON must fail here: Streamlit would send its repr, and the widget would break.
    return component(key=key, data=json.loads(json.dumps(data)), **callbacks)


@cache
def _style_sheet(parts: tuple[str, ...]) -> str:
    files = (BROWSER_FILES / f"{part}.css" for part in parts)
    return "\n".join(file.read_text(encoding="utf-8") for file in files if file.exists())
