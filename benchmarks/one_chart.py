"""The least that a Streamlit app with a chart can do: what a first visit is measured against."""

import plotly.graph_objects as go
import streamlit as st

st.plotly_chart(go.Figure(go.Scatter(x=[1, 2, 3], y=[2, 1, 3])), config={"showSendToCloud": False})
