import json
import shutil
import socket
from urllib.parse import urlsplit

import pytest
from support import ENGLISH, call, json_lines, missing, need_module, sentio

MARKUP = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="module")
def browser():
    webdriver = need_module("selenium.webdriver")
    if not shutil.which("chromedriver"):
        missing("chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture(scope="module")
def markup_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    (folder / "shop.csv").write_text(ENGLISH.read_text().replace(",positive\n", f",{MARKUP}\n"))
    sentio("train", "--train-data", "shop.csv", cwd=folder)
    return folder / "model_data/shop"


def wait_for_text(browser, element, wanted):
    wait = need_module("selenium.webdriver.support.ui").WebDriverWait(browser, 20, 0.05)
    wait.until(lambda _: wanted in browser.find_element("id", element).text)


def analyse(browser, text):
    box = browser.find_element("id", "review")
    box.clear()
    box.send_keys(text)
    browser.find_element("css selector", "button").click()


def test_scores_over_http_are_those_of_the_command_line(sample_model, serve):
    address = serve(sample_model)
    assert urlsplit(address).hostname == "127.0.0.1"
    text = "房间不太干净 but the staff were lovely 😊 " * 30
    [expected] = json_lines(sentio("predict", sample_model, "--json", "--text", text))
    status, body = call(address, "POST", "/predict", json.dumps({"inputs": [["other"], [text]]}))
    assert status == 200
    assert {one["label"]: one["score"] for one in json.loads(body)[1]} == pytest.approx(expected["scores"], abs=1e-5)


def test_bad_clients_are_refused_and_hold_nobody_up(sample_model, serve):
    address = serve(sample_model)
    endpoint = ("127.0.0.1", urlsplit(address).port)
    silent = [socket.create_connection(endpoint) for _ in range(50)]
    silent[0].sendall(b"POST /predict HTTP/1.1\r\nContent-Length: 99\r\n\r\n{")
    silent[1].sendall(b"\x00 nonsense\r\n\r\n")
    assert silent[1].recv(12) == b"HTTP/1.1 400"
    assert call(address, "POST", "/predict", "x" * 5_000_000)[0] == 413
    assert call(address, "POST", "/predict", "{")[0] == 400
    assert call(address, "GET", "/health", headers={"Host": "example.com"})[0] == 403
    assert call(address, "HEAD", "/") == (200, b"")
    for client in silent:
        client.close()
    assert call(address, "GET", "/health") == (200, b"")


def test_the_page_labels_reviews(sample_model, serve, browser):
    browser.get(serve(sample_model))
    wait_for_text(browser, "model", "sample")
    wait_for_text(browser, "sample", "bundled sample")
    for text, label in (("太好吃了，非常满意", "positive"), ("Terrible, a waste of money", "negative")):
        analyse(browser, text)
        wait_for_text(browser, "label", label)
    scores = [float(bar.get_attribute("value")) for bar in browser.find_elements("css selector", "progress")]
    assert len(scores) == 2
    assert sum(scores) == pytest.approx(1)
    analyse(browser, " ")
    wait_for_text(browser, "error", "Type a review")
    assert not browser.find_element("id", "result").is_displayed()


def test_labels_stay_text_on_the_page_and_in_the_report(markup_model, serve, browser):
    browser.get(serve(markup_model))
    wait_for_text(browser, "model", "shop")
    assert not browser.find_element("id", "sample").is_displayed()
    analyse(browser, "great and delicious")
    wait_for_text(browser, "label", MARKUP)

    browser.get((markup_model / "report.html").as_uri())
    wait_for_text(browser, "report", MARKUP)
    assert len(browser.find_elements("css selector", "svg")) == 3
    assert not browser.find_elements("css selector", "img")
