"""Fitscope's entry point: `streamlit run app.py`."""

import streamlit as st

from pages.assets import routes
from pages.navigation import navigate
from pages.server import lifespan


def main() -> None:
    navigate()


app = st.App(main, routes=routes(), lifespan=lifespan)
