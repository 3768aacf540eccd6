"""What the server does beside Streamlit: serving the player's files, and warming up."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.resources import files
from threading import Thread

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route
from threadpoolctl import threadpool_limits

ASSETS = {file.name: str(file) for file in files("player").joinpath("web").iterdir()}
ASSETS["plotly.min.js"] = str(files("plotly") / "package_data" / "plotly.min.js")


def url_of(path: str) -> str:
    """A path of this app, under the prefix that it is served from."""
    return "/" + f"{st.get_option('server.baseUrlPath').strip('/')}/{path}".lstrip("/")


async def asset(request: Request) -> Response:
    path = ASSETS.get(request.path_params["name"])
    return FileResponse(path, headers={"Cache-Control": "max-age=300"}) if path else Response(status_code=404)


def routes() -> list[BaseRoute]:
    return [Route(url_of("player/{name}"), asset)]


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    # The matrices are small, and with many users BLAS threads only fight over the cores.
    threadpool_limits(1)
    Thread(target=import_module, args=["sklearn.model_selection"], daemon=True).start()
    yield
