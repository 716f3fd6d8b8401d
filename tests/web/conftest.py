"""Servers on 127.0.0.1, with clients for their routes and a browser for their page."""

import functools
import os
import re
import shutil
import subprocess
import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright
from stonezero._server.common.limits import Limits
from stonezero._server.server import Settings, prepare
from stonezero._web import toolchain
from web_client import Site
from web_export import ROOT, export
from web_page import Tab


@pytest.fixture
def serve(tmp_path):
    """Starts a server in a thread. Keywords are limits. A second call restarts it."""
    with ExitStack() as stack:

        def start(bots=(), origins=(), games=(), rules=(), **limits):
            stack.close()
            quick = {"hint_milliseconds": 20, "review_nodes": 200, "message_rate": (1000, 1)}
            quick |= {"retry_seconds": 0.05, "resume_seconds": 0.1}
            quick |= {"outage_seconds": 600}  # a busy machine is no outage
            limits = Limits(**quick | limits)
            offer = (bots, origins, limits, games, dict(rules))
            settings = Settings("127.0.0.1", 0, tmp_path / "games.db", 1, *offer)
            server, listener = stack.enter_context(prepare(settings))
            thread = threading.Thread(target=server.run, args=([listener],))
            port = listener.getsockname()[1]
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return stack.enter_context(Site(port))

        yield start


@pytest.fixture
def command(cli):
    """Starts `stonezero serve`, and gives its process and its site."""
    with ExitStack() as stack:

        def start(*flags):
            arguments = [cli.path, "serve", "--port", "0", "--db", "games.db", *flags]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(arguments, cwd=cli.folder, **pipes))
            stack.callback(process.kill)
            port = re.fullmatch(r"Play at http://127.0.0.1:(\d+)/\n", process.stdout.readline())[1]
            return process, stack.enter_context(Site(int(port)))

        yield start


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture(params=["stones", "fal-dachai"])
def game(request):
    return request.param


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        quiet = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def visitor(browser, site):
    """Opens the site in a context of its own, and at the end checks that its page met no error."""
    tabs = []

    def visit(url=None, **options):
        options = {"reduced_motion": "reduce", "viewport": {"width": 1100, "height": 760}} | options
        tabs.append(Tab(browser.new_context(**options), site.url, url))
        return tabs[-1]

    yield visit
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """Gives the web export of a shipped model, which a test must not change."""
    if not toolchain.available():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no conda tool or emcmake")

    @functools.cache
    def folder(game):
        return export(ROOT / f"models/{game}.safetensors", tmp_path_factory.mktemp(game))

    return folder
