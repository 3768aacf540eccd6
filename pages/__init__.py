"""All Streamlit code."""
