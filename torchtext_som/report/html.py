"""map.html: one file that holds the page, its script and its data, and uses no network."""

import html
from importlib.resources import files
from string import Template

from torchtext_som.report.payload import page_data
from torchtext_som.report.text import one_line, shorten
from torchtext_som.report.view import MapView

PAGE_BYTES = 9_500_000
NOTEBOOK_BYTES = 4_000_000  # a notebook keeps a copy for every cell that shows the map
_SCRIPTS = ("data", "search", "layers", "canvas", "captions", "panel", "export", "controls")


def map_page(view: MapView, size: int = PAGE_BYTES) -> str:
    """The page, in at most `size` bytes. It says so when it holds only some documents."""
    parts = {
        "title": html.escape(shorten(one_line(view.title), 200)),
        "style": _read("map.css"),
        "script": "\n".join(_read(f"{name}.js") for name in _SCRIPTS),
    }
    page = Template(_read("map.html"))
    room = size - len(page.substitute(parts, data="").encode())
    return page.substitute(parts, data=page_data(view, room))


def notebook_frame(view: MapView) -> str:
    """The page in a sandboxed frame, so that its keys and styles stay out of the notebook's."""
    page = map_page(view, NOTEBOOK_BYTES).replace("&", "&amp;").replace("'", "&#39;")
    return (
        '<iframe title="Topic map" sandbox="allow-scripts allow-downloads" width="100%"'
        f' height="680" style="border: 1px solid #dde1e8" srcdoc=\'{page}\'></iframe>'
    )


def _read(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")
