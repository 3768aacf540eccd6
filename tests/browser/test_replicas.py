"""Two replicas behind nginx, started by the command that a school would use."""

import os
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.driver import ROOT, Server, free_port, wait_until_up
from deploy.configuration import NGINX

pytestmark = pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="Replicas need nginx.")
LESSON = "linear-regression?learning_rate=0.2&step=3"


@contextmanager
def school(prefix=""):
    port = free_port()
    command = [sys.executable, "-m", "deploy", "--replicas=2", f"--port={port}", f"--prefix={prefix}"]
    with subprocess.Popen(command, cwd=ROOT) as process:
        try:
            wait_until_up(url := f"http://127.0.0.1:{port}{prefix}", process)
            yield Server(url, process)
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.terminate()
    assert not psutil.wait_procs(children, timeout=10)[1]


def replica_of(viewer):
    return next(cookie["value"] for cookie in viewer.page.context.cookies() if cookie["name"].startswith("fitscope"))


def upload_and_download(viewer, column, rows=40):
    table = f"{column},sales\n" + "".join(f"{n * 7 % 40}.5,{n * 7 % 40 * 2 + n % 3}\n" for n in range(rows))
    with viewer.new_film():
        viewer.upload("sales.csv", table.encode())
    expect(viewer.player).to_contain_text(f"Features: {column}.")
    viewer.page.get_by_text("Export", exact=True).click()
    with viewer.page.expect_download() as download:
        viewer.page.get_by_role("button", name="Data (CSV)").click()
    assert column in download.value.path().read_text(encoding="utf-8-sig").splitlines()[0]


@pytest.mark.parametrize("prefix", ["", "/maths/fitscope"])
def test_lessons_uploads_and_downloads_work_on_each_replica(visit, prefix):
    with school(prefix) as server:
        first, second = visit(LESSON, server.url), visit(LESSON, server.url)
        assert replica_of(first) != replica_of(second)  # though they come from one address
        assert first.film == second.film
        upload_and_download(first, "spend")
        upload_and_download(second, "visits", rows=200_000)  # more than nginx takes by default
        first.page.goto(server.url)
        first.page.wait_for_function("document.querySelector('img[src*=poster]')?.naturalWidth")
        for viewer in first, second:
            viewer.page.goto("about:blank")


def test_a_dead_replicas_users_come_back_and_the_others_notice_nothing(visit):
    with school() as server:
        unlucky, lucky = visit(LESSON, server.url), visit(LESSON, server.url)
        film, dead = unlucky.film, replica_of(unlucky)
        for viewer in unlucky, lucky:
            with viewer.new_film():
                viewer.upload("own.csv", b"hours,mark\n1.5,2\n2.5,4\n4,9\n5.5,10\n7,15\n")
        children = psutil.Process(server.process.pid).children()
        next(child for child in children if f"--server.port={dead}" in child.cmdline()).kill()

        unlucky.page.reload()
        expect(unlucky.page.get_by_test_id("stAlert")).to_contain_text("own.csv", timeout=60_000)
        assert "learning_rate=0.2" in unlucky.page.url
        assert unlucky.open(LESSON).film == film
        expect(lucky.player).to_contain_text("Features: hours.")
        assert not lucky.page.get_by_test_id("stAlert").count()

        # The replica is replaced, and that must not draw its former users away from their new sessions.
        wait_until_up(f"http://127.0.0.1:{dead}", server.process)
        upload_and_download(unlucky, "spend")
        assert replica_of(unlucky) == replica_of(lucky)
