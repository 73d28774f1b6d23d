import csv
import json
import shutil

import pytest
from page import Page
from support import ENGLISH, call, draw_text, missing, need_module, read_rows, sentio, start, wait_until

MARKUP = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    webdriver = need_module("selenium.webdriver")
    if not shutil.which("chromedriver"):
        missing("chromium and chromium-driver")
    downloads = tmp_path_factory.mktemp("downloads")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})
        driver.set_window_size(1100, 2400)
        yield Page(driver, downloads)


@pytest.fixture
def page(serve, chromium):
    """No script may fail, and nothing may break the security policy."""
    yield chromium
    chromium.driver.get("about:blank")
    assert [entry for entry in chromium.driver.get_log("browser") if entry["source"] != "network"] == []


def write_rows(path, rows, encoding="utf-8", **options):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **options).writerows(rows)
    return path


def test_typed_reviews_get_labels_coloured_words_and_attention(sample_model, serve, page):
    page.open(serve(sample_model))
    page.wait_for("#sample", "bundled sample")
    page.analyse("太好吃了，非常满意\nTerrible, a waste of money\ngood, замечательно\nзамечательно")
    page.wait_for(".answer:nth-child(2) mark.for", "waste")
    assert page.texts(".answer h2")[:2] == ["positive", "negative"]
    assert page.texts(".answer .text")[1] == "Terrible, a waste of money"
    assert [len(card.find_elements("css selector", ".badge")) for card in page.all(".answer")] == [0, 0, 1, 0]
    assert "cannot read this text" in page.texts(".answer")[3]
    assert sum(float(bar.get_attribute("value")) for bar in page.all(".answer progress")) == pytest.approx(3)

    page.one(".attention summary").click()
    page.one(".attention canvas")
    assert page.texts(".tokens span") == list("太好吃了，非常满意")

    def weights():
        return page.driver.execute_script("return [...document.querySelectorAll('.tokens span')].map((e) => e.title)")

    first = weights()
    assert sum(float(weight[:-1]) for weight in first) == pytest.approx(100, abs=1)
    page.choose("[name=head]", "4")
    wait_until(lambda: weights() != first)

    page.analyse(" ")
    page.wait_for("#error", "Type a review")
    assert not page.all(".answer")


def test_unreadable_rows_are_counted_and_left_out_of_the_chart(sample_model, serve, page, tmp_path):
    rows = [["text"], ["Great food, and great staff"], ["очень плохо"], ["ужасный сервис"]]
    page.open(serve(sample_model))
    page.give_file("drop", write_rows(tmp_path / "mixed.csv", rows))
    page.wait_for("#unreadable", "cannot read 2 of the 3 rows")
    assert page.texts("#chart data") == ["1"]


def test_in_chinese_on_a_phone_by_keyboard_and_with_a_key(sample_model, serve, page):
    keys = need_module("selenium.webdriver.common.keys").Keys
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    page.open(serve(sample_model, "--api-key", "s3cret") + "?lang=zh")
    page.driver.switch_to.active_element.send_keys("wrong\n")
    page.wait_for("#key-error", "密钥不正确")
    page.type("#key", "s3cret\n")
    page.wait_for("#analyse", "分析")
    page.driver.switch_to.active_element.send_keys("难吃，再也不点了", keys.CONTROL, keys.ENTER)
    page.wait_for(".answer h2", "negative")
    page.one("#tab-reviews").send_keys(keys.ARROW_LEFT)
    page.wait_for("#report", "准确率")
    page.one("#sheet-file").send_keys(str(ENGLISH))
    page.wait_for("#rows", "置信度")
    assert page.driver.execute_script("return document.documentElement.scrollWidth") == 360
    page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_dropped_sheet_is_charted_sorted_filtered_and_downloaded(sample_model, serve, page, tmp_path):
    rows = [[f"{i:03}", "东西"[i % 2], row["text"]] for i, row in enumerate(read_rows(ENGLISH)[:60])]
    rows = [
        ["Reviews of May"],
        [],
        ["id", "shop", "review"],
        *rows,
        ["998", "东", "=1+1 难吃，再也不点了"],
        ["999", "东", ""],
    ]
    path = write_rows(tmp_path / "may.csv", rows, "utf-16", delimiter=";")
    page.open(serve(sample_model))
    page.give_file("drop", path)
    page.wait_for("#place", "1–25 / 62")
    assert page.one("#sheet-progress").get_attribute("value") == "1"
    assert page.texts("#sheet-preview tr")[1].startswith("000")
    assert [page.one(f"#{key}-column").get_attribute("value") for key in ("text", "label")] == ["3", "none"]
    assert "1 rows have nothing to answer" in page.texts("#sheet-notes")[0]

    page.choose("#show", "positive")
    sure = [float(text.split("%")[0]) for text in page.texts("td.confidence") if "unsure" not in text]
    assert sure == sorted(sure) and set(page.texts("td.answer")) == {"positive"}
    page.choose("#show", "all rows")
    page.one("#sort-row").click()
    page.one("#next").click()
    assert page.texts("td.row")[0] == "26"
    page.type("#search", "998")
    assert page.texts("td.row") == ["61"]
    page.type("#search", " ")
    page.choose("#chart-by", "shop")
    assert page.texts("#chart data") == ["31", "30"]
    page.one("#chart button").click()
    assert set(page.texts("td.answer")) == {"negative"} and all(int(row) % 2 for row in page.texts("td.row"))

    for form in ("xlsx", "csv"):
        page.choose("#format", form)
        sentio("predict", sample_model, path, "--out", tmp_path / f"expected.{form}")
        ours, expected = page.download("#download-answers", f"may-scored.{form}"), tmp_path / f"expected.{form}"
        for name, file in (("ours", ours), ("expected", expected)):
            sentio("predict", sample_model, file, "--out", tmp_path / f"{name}.jsonl")
        assert (tmp_path / "ours.jsonl").read_text() == (tmp_path / "expected.jsonl").read_text()
    assert ours.read_bytes() == expected.read_bytes()


def test_own_and_corrected_labels_are_merged_and_no_prediction_is(sample_model, serve, page, tmp_path):
    texts = [row["text"] for row in read_rows(ENGLISH)[:6]]
    path = write_rows(
        tmp_path / "own.csv", [("text", "sentiment"), *zip(texts, ["Positive", "0", "0", "", "", ""], strict=True)]
    )
    page.open(serve(sample_model))
    page.one("#sheet-file").send_keys(str(path))
    page.one("#sort-row").click()
    page.choose("#own-labels select", "negative")
    page.choose("#rows tr:nth-child(4) select", "positive")
    page.one("#rows tr:nth-child(5) .agree").click()
    page.wait_for("#label-count", "4 rows have a label, 2 of them from you")
    page.choose("#format", "csv")
    merged = page.download("#download-labels", "own-labelled.csv")
    labels = ["positive", "negative", "positive", page.texts("td.answer")[3], "", ""]
    assert read_rows(merged) == [{"text": text, "sentiment": label} for text, label in zip(texts, labels, strict=True)]
    assert "4 rows used, 2 unlabelled" in sentio("train", "--train-data", merged, cwd=tmp_path).stderr


def test_columns_in_doubt_are_chosen_by_hand(sample_model, serve, page, tmp_path):
    page.open(serve(sample_model))
    page.give_file("drop", write_rows(tmp_path / "a.csv", [("text", "review"), ("Awful, dirty", "Great, lovely")]))
    page.wait_for("#sheet-error", "Choose the columns")
    page.choose("#text-column", "review")
    page.wait_for("td.answer", "positive")
    (tmp_path / "a.pdf").write_text("%PDF-1.7")
    page.give_file("drop", tmp_path / "a.pdf")
    page.wait_for("#sheet-error", "a.pdf: it is a PDF")


def test_a_hundred_thousand_rows_stay_smooth_and_hold_nobody_up(sample_model, serve, page, tmp_path):
    texts = [row["text"] for row in read_rows(ENGLISH)]
    path = write_rows(tmp_path / "many.csv", [("id", "text"), *((i, texts[i % len(texts)]) for i in range(100_000))])
    address = serve(sample_model)
    page.open(address)
    page.one("#sheet-file").send_keys(str(path))
    page.wait_for("#sheet-status", "of 100,000")
    assert call(address, "POST", "/predict", json.dumps({"inputs": "great"}))[0] == 200
    assert not page.shows("#sheet-results")
    page.wait_for("#place", "1–25 / 100,000")
    assert len(page.all("#rows tr")) == 26
    page.choose("#format", "csv")
    assert len(read_rows(page.download("#download-answers", "many-scored.csv"))) == 100_000


def test_a_screenshot_is_read_corrected_and_classified(sample_model, serve, page, tmp_path):
    page.open(serve(sample_model))
    page.give_file("paste", draw_text(tmp_path / "a.png", ["太好吃了，非常", "满意"]), "image/png")
    page.wait_for("#image-results h2", "positive")
    assert page.one("#image-text").get_attribute("value").replace(",", "，") == "太好吃了，非常满意"
    page.type("#image-text", "难吃，再也不点了")
    page.one("#image-form button").click()
    page.wait_for("#image-results h2", "negative")
    page.one("#image-file").send_keys(str(shutil.copy(ENGLISH, tmp_path / "b.png")))
    page.wait_for("#image-error", "b.png: it is not an image")
    page.one("#image-file").send_keys(str(draw_text(tmp_path / "c.png", [])))
    page.wait_for("#image-error", "no Chinese or English text")


def test_curves_are_live_while_a_job_trains_and_its_report_follows(serve, page, tmp_path):
    job = ("train", "--train-data", ENGLISH, "--model-dir", tmp_path / "model", "--patience", 0, "--folds", 0)
    run = start(*job, "--epochs", 5000, "--preset", "article", "--threads", 1)
    try:
        next(line for line in run.stderr if line.startswith("epoch 1:"))
        address = serve(tmp_path / "model")
        assert call(address, "GET", "/health")[0] == 503
        page.open(address)
        page.wait_for("#training", "Loss in training")
        curve = "return document.querySelector('#training path').getAttribute('d')"
        first = page.driver.execute_script(curve)
        wait_until(lambda: page.driver.execute_script(curve) != first)
    finally:
        run.kill()
        run.wait()
    sentio(*job)
    page.wait_for("#report", "accurate")
    wait_until(lambda: not page.all("#training *"))


def test_selected_words_become_targets(targeted_model, targeted_data, serve, page):
    page.open(serve(targeted_model))
    page.analyse("The food was great but the waiter was rude")
    page.wait_for("#error", "Select the words")
    for begin, end in ((4, 8), (26, 33)):
        page.select_text("#review", begin, end)
        page.one("#add-target").click()
    page.wait_for(".answer:nth-child(2) mark.for", "rude")
    assert page.texts(".answer h2") == ["food: positive", "waiter: negative"]
    page.all(".attention summary")[1].click()
    page.wait_for(".tokens", "waiter")
    page.one("#sheet-file").send_keys(str(targeted_data))
    page.wait_for("#chart", "wine list")
    assert len(page.all("#rows mark.target")) == 25


def test_an_extractor_colours_targets_and_ranks_them(extractor_model, targeted_data, serve, page):
    page.open(serve(extractor_model))
    page.analyse("5 the wine list was great but the waiter was rude")
    page.wait_for(".found", "negative")
    assert page.texts(".answer mark") == ["wine list", "waiter"]
    page.one(".attention summary").click()
    page.wait_for(".attention select", "[wine")
    page.one("#sheet-file").send_keys(str(targeted_data))
    page.wait_for("#chart", "Most blamed")
    assert page.texts("#chart h3") == ["Most praised", "Most blamed"]
    blamed = page.all(".bar button")[-1]
    target = blamed.get_attribute("title").split(" · ")[0]
    blamed.click()
    assert all(f"{target} was rude" in text for text in page.texts("#rows td.text"))
    assert page.texts("#place")[0].endswith(f"/ {page.texts('#chart data')[-1]}")
    page.one("#tab-about").click()
    page.wait_for("#report", "The span and its label")


def test_reviews_labels_and_names_stay_text(serve, page, tmp_path):
    name = MARKUP.split(">")[0] + ">"
    data = tmp_path / f"{name}.csv"
    data.write_text(ENGLISH.read_text().replace(",positive\n", f",{MARKUP}\n") + f"{MARKUP},negative\n")
    sentio("train", "--train-data", data, cwd=tmp_path)
    page.open(serve(tmp_path / "model_data" / name))
    assert page.texts("#model") == [name] and not page.shows("#sample")
    page.analyse(f"great, delicious and lovely {MARKUP}")
    page.wait_for(".answer h2", MARKUP)
    page.one("#sheet-file").send_keys(str(data))
    page.wait_for("#legend", MARKUP)
    page.type("#search", "onerror")
    page.wait_for("#rows", MARKUP)
    assert not page.all("img")

    page.driver.get((tmp_path / "model_data" / name / "report.html").as_uri())
    page.wait_for("#report", MARKUP)
    assert len(page.all("svg")) == 3
    assert not page.all("img")
