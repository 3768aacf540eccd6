"""Fitscope's entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.assets import preloading, routes
from pages.navigation import navigate
from pages.server import lifespan


def main() -> None:
    navigate()


app = st.App(main, routes=routes(), middleware=[Middleware(preloading)], lifespan=lifespan)
