"""Real servers on loopback, a real browser, and a small class to look at."""

import io
import os
import re
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from html import unescape
from urllib.parse import urlencode

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from tests.support import ROOT

EXAMPLES = ROOT / "submissions"
PATIENCE = 120
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server"
)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    content: bytes

    @property
    def text(self):
        return unescape(self.content.decode())

    def unzipped(self):
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}


@dataclass(frozen=True)
class Server:
    address: str
    process: subprocess.Popen

    def get(self, page="", headers=None, **query):
        return ask(self.link(page, **query), None, headers or {})

    def post(self, page, fields=None, files=(), headers=None, **query):
        """`files` are (field, name, content)."""
        form = MultiDict(fields or {})
        for field, name, content in files:
            data = content.encode() if isinstance(content, str) else content
            form.add(field, FileStorage(io.BytesIO(data), name))
        boundary, body = encode_multipart(form)
        kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return ask(self.link(page, **query), body, kind | (headers or {}))

    def link(self, page="", **query):
        return self.address + page + (f"?{urlencode(query)}" if query else "")


def ask(address, body=None, headers=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        response = opener.open(urllib.request.Request(address, body, headers or {}), None, PATIENCE)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return Reply(response.status, response.headers, response.read())


@contextmanager
def serving(*arguments, port=0, **environment):
    arguments = arguments if port is None else ("--port", port, *arguments)
    command = [sys.executable, "-m", "grader", "serve", *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield Server(re.search(r"http://\S+", process.stdout.readline())[0], process)
        finally:
            process.terminate()
            process.wait(PATIENCE)


class Browser(webdriver.Chrome):
    def __init__(self, folder):
        self.downloads = folder / "downloads"
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in (*_FLAGS.split(), f"--user-data-dir={folder}", *["--no-sandbox"] * is_root):
            options.add_argument(flag)
        options.add_experimental_option(
            "prefs", {"download.default_directory": str(self.downloads)}
        )
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        driver = shutil.which("chromedriver")
        assert driver and options.binary_location, "install chromium and chromium-driver"
        super().__init__(options, webdriver.ChromeService(driver))
        self.resize(1440, 900)

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def until(self, condition):
        wait = WebDriverWait(self, PATIENCE / 6, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def all(self, selector):
        return self.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.innerText)"
        return self.execute_script(script, selector)

    def shows(self, selector, text):
        self.until(lambda: any(text in shown for shown in self.texts(selector)))

    def press(self, *keys):
        webdriver.ActionChains(self, duration=0).send_keys(*keys).perform()

    def drop(self, selector, *paths, is_taken=True):
        """As from the file manager: the browser itself makes the events."""
        zone = self.one(selector)
        box = self.execute_script(
            "arguments[0].scrollIntoView({block: 'center'});"
            "return arguments[0].getBoundingClientRect().toJSON()",
            zone,
        )
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
            self.execute_cdp_cmd("Input.dispatchDragEvent", event)
        if is_taken:
            self.shows(f"{selector} .chosen", paths[-1].name)

    def is_in_sight(self, selector):
        """Whether all of it is on the screen, with no scrolling."""
        script = (
            "const box = arguments[0].getBoundingClientRect();"
            "return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight + 1"
            " && box.left >= 0 && box.right <= innerWidth"
        )
        return all(
            self.execute_script(script, one) for one in self.until(lambda: self.all(selector))
        )

    def downloaded(self, name):
        path = self.downloads / name
        self.until(lambda: path.exists() and path.stat().st_size)
        content = path.read_bytes()
        path.unlink()
        return content

    def faults(self):
        """Script errors, and whatever the page's policy had to block."""
        entries = self.get_log("browser")
        return [entry["message"] for entry in entries if entry["source"] != "network"]

    def unusable(self):
        """Controls and pictures that have no name, and a page that is wider than the screen."""
        return self.execute_script(
            """
            const controls = "input:not([type=hidden]), select, textarea, progress";
            const nameless = [
              ...[...document.querySelectorAll(controls)].filter((one) => !one.ariaLabel
                && ![...one.labels].some((label) => label.textContent.trim())),
              ...[...document.querySelectorAll("a, button")].filter((a) => !a.textContent.trim()),
              ...document.querySelectorAll("img:not([alt])"),
            ].map((one) => one.outerHTML);
            const page = document.documentElement;
            return page.scrollWidth > page.clientWidth ? [...nameless, "too wide"] : nameless;
            """
        )
