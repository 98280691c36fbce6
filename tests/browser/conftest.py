"""A real server and a real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from doubleread import Project, ProjectError
from doubleread.workflows.experiment import runs
from doubleread.workflows.jobs import runner

PATIENCE = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Whatever a page asks for, the browser reaches no other host.
FENCE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# No page lives long enough to repay optimising its scripts.
THRIFTY = ["--disable-gpu", "--js-flags=--no-opt --no-maglev"]
VIEWPORT = {"width": 1400, "height": 1000}
# Without a graphics card, painting Streamlit's pulsing placeholders takes a third of the time.
SCREEN = {"viewport": VIEWPORT, "reduced_motion": "reduce"}
expect.set_options(timeout=PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@dataclass
class Server:
    """`doubleread app` on a workspace of its own."""

    workspace: Path
    command: tuple = (sys.executable, "-m", "doubleread", "app", "--port")
    folder: Path | None = None
    port: int = field(default_factory=free_port)
    environment: dict = field(default_factory=dict)
    process: subprocess.Popen | None = None

    def start(self):
        settings = {
            "DOUBLEREAD_WORKSPACE": str(self.workspace),
            "STREAMLIT_SERVER_HEADLESS": "true",
        }
        self.process = subprocess.Popen(
            [*map(str, self.command), str(self.port)],
            cwd=self.folder or self.workspace,
            env=os.environ | settings | self.environment,
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            assert self.process.poll() is None, "The server stopped."
            try:
                direct.open(self.url("_stcore/health"), timeout=1).close()
                return self
            except urllib.error.HTTPError:  # it is up, and turns us away
                return self
            except OSError:
                time.sleep(0.1)
        raise AssertionError("The server did not start.")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        for path in self.workspace.glob("*.doubleread"):
            with suppress(ProjectError):  # some tests spoil their projects
                for run in runs.list_runs(path):
                    runner.cancel(path, run.number)

    def url(self, page="", **view):
        return f"http://127.0.0.1:{self.port}/{page}?{urlencode(view, doseq=True)}"

    def project(self, name, *sources):
        project = Project.create(self.workspace / f"{name}.doubleread")
        if sources:
            project.import_files(*sources)
        return project


@pytest.fixture(scope="session")
def launch_options():
    # The shell is the same engine without windows around it, and a quarter quicker.
    browsers = map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))
    if (chromium := next(filter(None, browsers), None)) is None:
        message = "Browser tests need Chromium on PATH. On Debian: apt-get install chromium"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    return {"executable_path": chromium, "args": [*QUIET, FENCE, *THRIFTY]}


@pytest.fixture(scope="session")
def browser(launch_options):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**launch_options)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """Shared by all tests, so each gives its projects names of their own."""
    running = Server(tmp_path_factory.mktemp("workspace")).start()
    yield running
    running.close()


@pytest.fixture(scope="session")
def own_port():
    """The tests' own servers take it in turn, so that the browser's cache serves them all."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture
def own_server(browser, tmp_path, own_port):
    """Starts a server that a test may kill, or start in another way."""
    started = []

    def start(**how):
        (tmp_path / "workspace").mkdir(exist_ok=True)
        started.append(Server(tmp_path / "workspace", **{"port": own_port} | how))
        return started[-1].start()

    yield start
    for process in started:
        process.close()


@pytest.fixture(scope="session")
def lend_context(browser, launch_options, tmp_path_factory):
    """Only a profile on disk keeps Streamlit's scripts compiled, which halves each page's load."""
    profiles = []

    def lend(taken):
        if all(context in taken for context in profiles):
            folder = tmp_path_factory.mktemp("profile")
            launch = browser.browser_type.launch_persistent_context
            profiles.append(launch(folder, **SCREEN, **launch_options))
        return next(context for context in profiles if context not in taken)

    return lend


@pytest.fixture
def new_page(browser, lend_context):
    """Each page is another person's browser. None may throw, or reach for another host."""
    contexts, origins, trouble = {}, set(), []

    def watch(request):
        address = urlsplit(request.url)
        if address.hostname == "127.0.0.1":
            origins.add(f"{address.scheme}://{address.netloc}")
        elif address.hostname is not None:
            trouble.append(f"A request for {request.url}")

    def listen(said):
        if "Component Error" in said.text or "Content Security Policy" in said.text:
            trouble.append(said.text)

    def open_page(**options):
        if options:
            context = browser.new_context(**SCREEN, **options)
        else:
            context = lend_context(taken=contexts)
        contexts[context] = options
        context.on("request", watch)
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("console", listen)
        return page

    yield open_page
    for context, options in contexts.items():
        for page in context.pages:
            trouble += page.get_by_test_id("stException").all_inner_texts()
        if options:
            context.close()
        else:
            context.remove_listener("request", watch)
            _empty(context, origins)
    assert not trouble


def _empty(context, origins):
    for page in context.pages:
        page.close()
    with context.new_page() as blank:
        session = context.new_cdp_session(blank)
        for origin in origins:
            session.send(
                "Storage.clearDataForOrigin",
                {"origin": origin, "storageTypes": "local_storage,indexeddb"},
            )
    context.clear_cookies()
    context.clear_permissions()
    context.unroute_all()
    context.set_offline(False)
    context.set_extra_http_headers({})


@pytest.fixture
def page(new_page):
    return new_page()
