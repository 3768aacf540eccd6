"""The `fitscope` command. It takes Streamlit's flags, such as --server.port 8080."""

import sys
from pathlib import Path

from streamlit.web.cli import main as streamlit


def main() -> None:
    streamlit(["run", str(Path(__file__).with_name("app.py")), *sys.argv[1:]], prog_name="fitscope")
