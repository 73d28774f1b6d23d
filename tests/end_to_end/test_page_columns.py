"""The page finds columns as the command line does, and asks with menus."""

from test_page import chromium, page, write_rows  # noqa: F401

# ruff: noqa: F811


def test_a_title_joins_the_text_until_it_is_taken_out(sample_model, serve, page, tmp_path):
    rows = [("Title", "Review"), ("Love it", "It&#39;s great"), ("Awful", "No comment provided")]
    page.open(serve(sample_model))
    page.give_file("drop", write_rows(tmp_path / "a.csv", rows))
    page.wait_for("td.text", "Love it It's great")
    assert sorted(page.texts("td.text")) == ["Awful", "Love it It's great"]
    assert "stock lines" in page.texts("#sheet-notes")[0]

    page.choose("#text-column", "—")
    page.wait_for("#sheet-notes", "1 rows have nothing to answer")
    page.one("#sheet-verbatim").click()
    page.wait_for("td.text", "It&#39;s great")


def test_a_doubt_shows_rows_and_several_columns_can_be_chosen(sample_model, serve, page, tmp_path):
    rows = [("id", "What was good?", "What was bad?"), (1, "The food was great", "The room was dirty")]
    page.open(serve(sample_model))
    page.give_file("drop", write_rows(tmp_path / "a.csv", rows))
    page.wait_for("#sheet-error", "Choose the columns")
    assert "--text-column" not in page.texts("#sheet-error")[0]
    assert "The room was dirty" in page.texts("#sheet-preview")[0]
    page.choose("#text-column", "What was good?")
    page.wait_for("td.text", "The food was great")
    page.choose("#text-column-2", "What was bad?")
    page.wait_for("td.text", "The food was great The room was dirty")


def test_the_scale_of_ratings_is_asked_for(sample_model, serve, page, tmp_path):
    rows = [("review", "rating"), ("It is lovely", 7), ("It is awful", 4)]
    page.open(serve(sample_model))
    page.give_file("drop", write_rows(tmp_path / "a.csv", rows))
    page.wait_for("td.text", "It is lovely")
    page.choose("#label-column", "rating")
    page.wait_for("#own-labels", "7")
    page.choose("#label-scale", "ratings")
    page.wait_for("#sheet-error", "scale is in doubt")
    assert page.texts("#sheet-error")[0].startswith("Choose how to read the labels")
    assert "--label-map" not in page.texts("#sheet-error")[0]
    page.choose("#label-scale", "ratings out of 10")
    page.wait_for("td.label", "(negative)")
    assert page.texts("#label-count")[0].startswith("2 rows have a label")
