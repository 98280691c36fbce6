"""Going through the app as it is now, and seeing all that the server sends."""

import http.client
import re
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

WEBSOCKET = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
WEBSOCKET["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
_WIDGETS_DRAWN = """() =>
  [...document.querySelectorAll("#stMain [data-testid^=stBidiComponent]")].every((one) =>
    (one.shadowRoot ?? one).querySelector(".doubleread, [data-testid^=stBidiComponent]"),
  ) && !document.querySelector(".doubleread .plot:not(:has(svg))")"""


def fenced(log, module="doubleread"):
    return (sys.executable, Path(__file__).with_name("fenced.py"), log, module)


def choose(page, label, option, exact=True):
    """Picks from a select box. Any movement of the page closes its list, which is then reopened."""
    box = page.get_by_role("combobox", name=re.compile(f"{label}$")).last
    wanted = page.get_by_role("option", name=option, exact=exact)
    for _ in range(30):
        box.click()
        box.fill(option)
        with suppress(PlaywrightTimeout):
            return wanted.click(timeout=2000)
        box.blur()
    raise AssertionError(f"“{label}” does not offer “{option}”.")


def fetch(port, path, headers=(), method="GET", source="127.0.0.1"):
    """One plain request to our own server. The answer has its `body`."""
    link = http.client.HTTPConnection("127.0.0.1", port, timeout=60, source_address=(source, 0))
    pairs = list(headers.items() if isinstance(headers, dict) else headers)
    link.putrequest(method, path, skip_host="Host" in dict(pairs))
    for name, value in pairs:
        link.putheader(name, value)
    link.endheaders()
    answer = link.getresponse()
    answer.body = answer.read()
    link.close()
    return answer


def cold_session(link, headers):
    """All that a new session is sent for this link, asked for with no page to hide anything."""
    address, asking, sent = urlsplit(link), BackMsg(), b""
    asking.rerun_script.page_name = address.path.strip("/")
    asking.rerun_script.query_string = address.query
    stream = f"ws://{address.netloc}/_stcore/stream"
    with connect(stream, additional_headers=headers, proxy=None, max_size=None) as socket:
        socket.send(asking.SerializeToString())
        while not _ends_the_run(frame := socket.recv(60)):
            sent += frame
    return sent


def _ends_the_run(frame):
    message = ForwardMsg.FromString(frame)
    early = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return message.HasField("script_finished") and not early


class Watched:
    """A page, with every byte that the app has sent it, whether it is shown or not."""

    def __init__(self, page):
        self.page, self.received, self.runs, self.busy = page, b"", 0, False
        page.on("websocket", self._watch)

    def _watch(self, socket):
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame):
        self.busy |= BackMsg.FromString(frame).HasField("rerun_script")

    def _received(self, frame):
        self.received += frame
        if _ends_the_run(frame):
            self.busy, self.runs = False, self.runs + 1

    def after(self, action):
        """Does what makes the page run, and waits until it is drawn."""
        runs = self.runs
        action()
        for _ in range(3000):
            if self.runs > runs and not self.busy:
                break
            self.page.wait_for_timeout(20)
        else:
            raise AssertionError("The page did not finish.")
        state = self.page.get_by_test_id("stApp")
        expect(state).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
        self.page.wait_for_function(_WIDGETS_DRAWN)

    def open(self, url):
        self.after(lambda: self.page.goto(url))

    def menu(self):
        """The address of each page in the menu, by its title."""
        more = self.page.get_by_test_id("stSidebarNavViewButton").filter(has_text="more")
        if more.count():
            more.click()
        links = self.page.get_by_test_id("stSidebarNavLink").all()
        return {link.inner_text().split("\n")[-1]: link.get_attribute("href") for link in links}

    def views(self):
        """Opens each view of the present page in turn, and gives its name."""
        yield ""
        group = self.page.get_by_role("radiogroup", name="View", exact=True)
        others = group.locator("[role=radio]:not([aria-checked=true])").all_inner_texts()
        for name in others:
            self.after(group.get_by_role("radio", name=name, exact=True).click)
            yield name
