"""Uses the page as a person would."""

from support import need_module, wait_until


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, address):
        self.driver.get(address)
        wait_until(lambda: self.shows("#main") or self.shows("#key-form"))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return wait_until(lambda: self.all(selector))[0]

    def shows(self, selector):
        return self.one(selector).is_displayed()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return self.driver.execute_script(script + ".map((e) => e.innerText)", selector)

    def wait_for(self, selector, text):
        wait_until(lambda: text in "\n".join(self.texts(selector)), 60)

    def type(self, selector, text):
        self.one(selector).clear()
        self.one(selector).send_keys(text)

    def select_text(self, selector, begin, end):
        """Selects the characters from `begin` up to `end` with the keyboard."""
        keys = need_module("selenium.webdriver.common.keys").Keys
        self.one(selector).send_keys(keys.CONTROL, keys.HOME)
        self.one(selector).send_keys(keys.RIGHT * begin, keys.SHIFT, keys.RIGHT * (end - begin))

    def analyse(self, text):
        self.type("#review", text)
        self.one("#analyse").click()

    def choose(self, selector, option):
        need_module("selenium.webdriver.support.ui").Select(self.one(selector)).select_by_visible_text(option)

    def give_file(self, event, path, kind=""):
        """Drops or pastes it."""
        script = """const [event, bytes, name, type] = arguments, data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], name, { type }));
            document.body.dispatchEvent(event === "drop" ? new DragEvent(event, { dataTransfer: data, bubbles: true })
              : new ClipboardEvent(event, { clipboardData: data, bubbles: true }));"""
        self.driver.execute_script(script, event, list(path.read_bytes()), path.name, kind)

    def download(self, button, name):
        (self.downloads / name).unlink(missing_ok=True)
        self.one(button).click()
        wait_until(lambda: (self.downloads / name).exists() and (self.downloads / name).stat().st_size, 60)
        return self.downloads / name
