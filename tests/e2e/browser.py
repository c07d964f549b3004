"""Headless Chromium, driven as a person would drive it."""

import contextlib
import os
import shutil
import urllib.parse

from selenium import webdriver
from selenium.common.exceptions import (
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from waiting import eventually

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --no-proxy-server --disable-dev-shm-usage""".split()

KEEP_ALERTS = """
const alerts = document.getElementById("alerts");
window.heard = alerts.textContent;
const keep = ({ addedNodes }) => addedNodes.forEach((alert) => (heard += alert.textContent));
new MutationObserver((changes) => changes.forEach(keep)).observe(alerts, { childList: true });
"""

# A hidden element still has its text, which may be stale, and a script can click it. A person can do neither.
FIND_SHOWN = """
const [selector, words] = arguments;
const matches = (element) => element.checkVisibility() && element.innerText.includes(words);
const found = [...document.querySelectorAll(selector)].find(matches);
"""


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.origins = set()

    def visit(self, url):
        self.driver.get("about:blank")
        self.driver.get_log("browser")
        self.driver.get(url)
        self.origins.add("{0.scheme}://{0.netloc}".format(urllib.parse.urlsplit(url)))
        self.driver.execute_script(KEEP_ALERTS)

    def replace_tab(self):
        """Forgets what the tab kept. Clearing its storage would not, since its page may write to it again."""
        old = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        new = self.driver.current_window_handle
        self.driver.switch_to.window(old)
        self.driver.close()
        self.driver.switch_to.window(new)

    def forget(self):
        """Forgets also what outlives a tab."""
        self.replace_tab()
        while self.origins:
            stored = {"origin": self.origins.pop(), "storageTypes": "local_storage"}
            self.driver.execute_cdp_cmd("Storage.clearDataForOrigin", stored)

    def reload(self):
        self.driver.refresh()
        self.driver.execute_script(KEEP_ALERTS)

    def times_heard(self, words):
        """How many alerts have had these words, including those that are gone."""
        return self.driver.execute_script("return heard").count(words)

    def heard(self, words):
        eventually(lambda: self.times_heard(words))

    def boxes(self, selector):
        """Where each such element is: its left, top, right and bottom."""
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.getBoundingClientRect())"
        return self.driver.execute_script(script, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)"
        return self.driver.execute_script(script, selector)

    def shows(self, selector, words=""):
        """Waits until such an element is visible with these words, and returns all its text."""
        script = FIND_SHOWN + "return found && [found.innerText]"
        return eventually(lambda: self.driver.execute_script(script, selector, words))[0]

    def use(self, selector, action):
        """Waits for the element, which the page may replace or hide at any moment."""

        def attempt():
            with contextlib.suppress(
                NoSuchElementException, StaleElementReferenceException, ElementNotInteractableException
            ):
                return [action(self.driver.find_element(By.CSS_SELECTOR, selector))]

        return eventually(attempt)[0]

    def click(self, selector):
        self.use(selector, lambda element: element.click())

    def click_text(self, selector, words):
        script = FIND_SHOWN + "found?.click(); return Boolean(found)"
        eventually(lambda: self.driver.execute_script(script, selector, words))

    def type(self, selector, *keys):
        self.use(selector, lambda element: element.send_keys(*keys))

    def retype(self, selector, *keys):
        self.type(selector, Keys.CONTROL, "a", Keys.NULL, *keys)

    def value(self, selector):
        return self.use(selector, lambda element: element.get_property("value"))

    def select(self, selector, value):
        self.use(selector, lambda choice: Select(choice).select_by_value(value))

    def press(self, *keys):
        """Sends keys to whatever has the focus."""
        ActionChains(self.driver).send_keys(*keys).perform()

    def tab_to(self, selector):
        self.shows(selector)
        for _ in range(60):
            if self.driver.execute_script("return document.activeElement.matches(arguments[0])", selector):
                return
            self.press(Keys.TAB)
        raise AssertionError(f"Tab never reaches {selector}")

    def finish_double_click(self, selector):
        """The second half of a double click, with the pointer over this element."""
        box = self.boxes(selector)[0]
        click = {"x": box["left"] + 5, "y": box["top"] + 5, "button": "left", "clickCount": 2}
        for kind in "mousePressed", "mouseReleased":
            self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, **click})

    @contextlib.contextmanager
    def sized(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def errors(self):
        """Exceptions, failed loads and breaches of the content security policy."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]


@contextlib.contextmanager
def chromium(size="1100,760"):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [*FLAGS, f"--window-size={size}", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # It will not start as root otherwise.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    options.ignore_local_proxy_environment_variables()
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield Page(driver)
