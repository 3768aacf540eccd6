"""What is served beside Streamlit's own pages: the player's files, and the gallery's pictures."""

from functools import cache
from importlib.resources import files
from threading import Lock
from typing import Any

import streamlit as st
from isal import igzip
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lessons.catalogue import LESSONS
from lessons.kit import Lesson
from lessons.studio.filming import film_of
from lessons.studio.take import resolve
from player.palette import THEMES

_one_poster_at_a_time = Lock()
ASSETS = {file.name: file for file in files("player").joinpath("web").iterdir()}
ASSETS["plotly.min.js"] = files("plotly") / "package_data" / "plotly.min.js"
HOW_TO_PRELOAD = {"plotly.min.js": "rel=preload; as=script", "player.css": "rel=preload; as=style"}


def url_of(path: str) -> str:
    """A path of this app, under the prefix that it is served from."""
    return "/" + f"{st.get_option('server.baseUrlPath').strip('/')}/{path}".lstrip("/")


def asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in ASSETS:
        return Response(status_code=404)
    headers = {"Cache-Control": "max-age=300", "Content-Encoding": "gzip"}
    return Response(
        _compressed(name), media_type="text/css" if name.endswith(".css") else "text/javascript", headers=headers
    )


@cache
def _compressed(name: str) -> bytes:
    """Once for all visitors: Streamlit would compress Plotly's megabytes anew for each."""
    return igzip.compress(ASSETS[name].read_bytes())


def poster(request: Request) -> Response:
    lesson, theme = LESSONS.get(request.path_params["id"]), request.path_params["theme"]
    if not lesson or theme not in THEMES:
        return Response(status_code=404)
    with _one_poster_at_a_time:  # A first visit asks for all at once, and lessons should not wait behind them.
        return Response(_poster(lesson, theme), media_type="image/png", headers={"Cache-Control": "max-age=3600"})


@cache
def _poster(lesson: Lesson[Any], theme: str) -> bytes:
    from player.picture import thumbnail

    preset, share = lesson.poster
    film = film_of(resolve(lesson, {"preset": [preset]}))
    return thumbnail(film, round(share * (len(film.captions) - 1)), theme)


def routes() -> list[BaseRoute]:
    return [Route(url_of("player/{name}"), asset), Route(url_of("poster/{theme}/{id}.png"), poster)]


def preloading(app: ASGIApp) -> ASGIApp:
    """Has the browser fetch the player while Streamlit is still starting, rather than once the first film has come."""
    links = ", ".join(
        f"<{url_of(f'player/{name}')}>; {HOW_TO_PRELOAD.get(name, 'rel=modulepreload')}" for name in ASSETS
    )

    async def with_links(scope: Scope, receive: Receive, send: Send) -> None:
        async def add_links(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html") and "content-disposition" not in headers:
                    headers["Link"] = links
            await send(message)

        await app(scope, receive, add_links)

    return with_links
