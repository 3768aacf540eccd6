"""What the server does beside Streamlit: serving the player's files and the gallery's pictures, and warming up."""

import asyncio
import gc
import socket
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.resources import files
from threading import Lock, Thread
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route
from streamlit import net_util
from threadpoolctl import threadpool_limits

from algorithms import ConvergenceWarning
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
    _send_at_once()
    stay_at_home()
    # A lesson says in its own words when a run has not converged.
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    Thread(target=import_module, args=["sklearn.model_selection"], daemon=True).start()
    # The libraries' objects stay for good, and a collection that walked them would stall a run. This must come
    # before the first session, which would otherwise stay for good too, with its table.
    gc.freeze()
    housekeeping = asyncio.create_task(keep_house())
    yield
    housekeeping.cancel()


def _send_at_once() -> None:
    """Streamlit's listening socket leaves Nagle's algorithm on, so a page's last message waits 40 ms for an ACK.

    It hands the socket to nobody, hence the search. Connections inherit the option.
    """
    for each in gc.get_objects():
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):  # A closed socket, or one that is not TCP.
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def stay_at_home() -> None:
    """To judge a page of another origin, Streamlit would ask an outside service for this machine's address."""
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
