"""The wheel, unpacked as pip would, with the checkout out of sight."""

import socket
import subprocess
import sys
import zipfile

import psutil
import pytest
from hatchling.builders.wheel import WheelBuilder

from benchmarks.driver import ROOT, serving


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(folder)
    return folder


def python(site, code):
    return [sys.executable, "-I", "-c", f"import sys; sys.path.append({str(site)!r}); {code}"]


def test_it_adds_one_package_whose_public_parts_import(site):
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["fitscope"]
    code = "from fitscope.algorithms import KMeans; from fitscope.datasets import read_table; "
    code += r"print(KMeans(1).fit(read_table(b'a,b\n1,2\n3,8\n', 't.csv').frame).cluster_centers_)"
    assert subprocess.check_output(python(site, code), text=True).strip() == "[[2. 5.]]"


def test_the_command_plays_from_any_folder_on_loopback_only(site, tmp_path, visit):
    with serving(command=python(site, "from fitscope.cli import main; main()"), cwd=tmp_path) as server:
        listening = [c.laddr.ip for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"]
        assert listening == [socket.gethostbyname("localhost")]
        viewer = visit("k-means?lang=zh", url=server.url)
        assert "质心" in viewer.player.text_content()
        viewer.page.goto("about:blank")
