"""What the server does beside Streamlit: serving the player's files and the gallery's pictures, and warming up."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from importlib.resources import files
from threading import Lock, Thread
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route
from threadpoolctl import threadpool_limits

from lessons.catalogue import LESSONS
from lessons.kit import Lesson
from lessons.studio.filming import film_of
from lessons.studio.take import resolve
from player.palette import THEMES

from .housekeeping import keep_house

_one_poster_at_a_time = Lock()
ASSETS = {file.name: str(file) for file in files("player").joinpath("web").iterdir()}
ASSETS["plotly.min.js"] = str(files("plotly") / "package_data" / "plotly.min.js")


def url_of(path: str) -> str:
    """A path of this app, under the prefix that it is served from."""
    return "/" + f"{st.get_option('server.baseUrlPath').strip('/')}/{path}".lstrip("/")


async def asset(request: Request) -> Response:
    path = ASSETS.get(request.path_params["name"])
    return FileResponse(path, headers={"Cache-Control": "max-age=300"}) if path else Response(status_code=404)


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


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    # The matrices are small, and with many users BLAS threads only fight over the cores.
    threadpool_limits(1)
    Thread(target=_warm_up, daemon=True).start()
    housekeeping = asyncio.create_task(keep_house())
    yield
    housekeeping.cancel()


def _warm_up() -> None:
    import_module("sklearn.model_selection")
    gc.freeze()  # The libraries' objects stay for good, and a collection that walked them would stall a run.
