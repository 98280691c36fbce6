"""The page that stands in for the app when the gate does not let somebody in."""

from html import escape

from starlette.responses import HTMLResponse

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Doubleread</title>
<link rel="icon" href="data:,">
<style>
  :root {{ color-scheme: light dark; font: 1.1rem/1.5 system-ui, sans-serif; }}
  main {{ margin: 22vh auto; max-width: 26rem; padding: 0 1rem; }}
  a {{ background: #0b6b73; border-radius: 8px; color: white; display: inline-block;
      outline-offset: 2px; padding: 0.4em 1.2em; text-decoration: none; }}
</style>
<main><h1>Doubleread</h1><p>{sentence}</p>{link}</main>
</html>"""


def notice(status: int, sentence: str, link: tuple[str, str] | None = None) -> HTMLResponse:
    """`link` is a label and an address."""
    anchor = f'<a href="{escape(link[1])}" autofocus>{escape(link[0])}</a>' if link else ""
    page = _PAGE.format(sentence=escape(sentence), link=anchor)
    return HTMLResponse(page, status, {"cache-control": "no-store"})
