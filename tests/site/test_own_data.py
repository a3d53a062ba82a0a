"""The page for a reader's own table."""

import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

import covguide as cg
from tests.site.pages import PAGES

X, Y = [1000.5, 2000, 4000.25, 7000, 11000, 12000, 17000], [3, -1, 6.5, 5, 13, 8, 14]


def rows(template, x="{}".format, y="{}".format):
    return "".join(template.format(x(a), y(b)) for a, b in zip(X, Y, strict=True))


def comma(value):
    return str(value).replace(".", ",")


CLEAN = "a,b\n" + rows("{},{}\n")
NAMED = "name,a,b\n" + rows("n,{},{}\n")

# name: (the file, what the page must say that it left out)
SAME_AS_CLEAN = {
    "clean": (CLEAN, "No row was left out"),
    "tabs": ("a\tb\n" + rows("{}\t{}\n"), "No row"),
    "semicolons and decimal commas": ("a;b\n" + rows("{};{}\n", comma, comma), "No row"),
    "the same with no header": (rows("{};{}\r\n", comma, comma), "No row"),
    "tabs and decimal commas": (rows("{}\t{}\n", comma, comma), "No row"),
    "byte-order mark": ("\ufeff" + CLEAN, "No row"),
    "UTF-16": (CLEAN.encode("utf-16"), "No row"),
    "mixed line ends": (CLEAN.replace("\n", "\r\n", 3), "No row"),
    "no header": (rows("{},{}\n"), "No row"),
    "spaces": ("a, b\n" + rows(" {} , {} \n"), "No row"),
    "labels": ("name,a,b\n" + rows('"Lee, J",{},{}\n'), "No row"),
    "labels and no header": (rows("north,{},{}\n"), "No row"),
    "thousands": ("a,b\n" + rows('"{}",{}\n', "${:,}".format), "No row"),
    "spaced thousands": (
        rows("{};{}\n", lambda v: comma(f"{v:_}".replace("_", "\u00a0")), comma),
        "No row",
    ),
    "trailing minus": (CLEAN.replace("-1", "1-"), "No row"),
    "full-width digits": (CLEAN.replace("7", "７"), "No row"),
    "true minus": (CLEAN.replace("-", "−"), "No row"),
    "empty rows": (CLEAN.replace("\n", "\n\n,\n", 1) + "\n\n", "2 empty rows"),
    "title": ("Survey of 2024\n\n" + CLEAN, "1 row above the table"),
    "padded title": (
        "Results, spring,\nExported,2024,\n,,\nname,a,b\n" + rows("n,{},{}\n"),
        "2 rows above",
    ),
    "title and no header": ("Survey\n" + rows("{},{}\n"), "1 row above the table"),
    "total": ("name,a,b\n" + rows("n,{},{}\n") + "Total,54000.75,48.5\n", "1 row with a total"),
    "total by another name": (NAMED + "Gesamt,54000.75,48.5\n", "the total of the others"),
    "total on top": (NAMED.replace("\n", "\nTotal (all),9,9\n", 1), "1 row with a total"),
    "summaries": (NAMED + "Subtotal,1,1\nMean,2,2\nSD,3,3\n", "3 rows with a total"),
    "ratings": ("name,a,b\n" + rows("Average,{},{}\n") + "Good,,\n", "1 row with no value"),
    "years for names": (NAMED.replace("a,b", "2019,2020"), "No row"),
    "years and a name": ("name,2019,2020,pop\n" + rows("n,{},{},7\n"), "No row"),
    "footnote": (NAMED + "\n* estimate\nSource: ONS, 2020, 2021\n", "2 rows below the table"),
    "second table": (CLEAN + "\nc,d\n1,2\n3,4\n", "3 rows below the table"),
    "settings above": ("Range,0,100\nOperator,Bob\n" + NAMED, "2 rows above"),
    "stray quotation marks": ("item\ta\tb\n" + rows('"A" grade\t{}\t{}\n'), "No row"),
    "lined up with spaces": ("    a    b\n" + rows("n  {:>9}  {:>4}\n", float, float), "No row"),
    "row numbers and a constant": (
        "id,year,a,b\n"
        + "".join(f"{i},2024,{a},{b}\n" for i, (a, b) in enumerate(zip(X, Y, strict=True))),
        "No row",
    ),
    "sparse": ("a,b\n" + rows("{},{}\n" + "1,\n" * 199), "1,393 rows with no value"),
    "gaps": (CLEAN + "5,\n6,NA\n", "2 rows with no value for “b” (first: row 9)"),
    "gap in the first row": ("a,b\n5,\n" + rows("{},{}\n"), "1 row with no value for “b” (row 2)"),
    "text": (CLEAN + "5,<3\n", "1 row with no number for “b” (row 9, “<3”)"),
    "stray comma": (CLEAN + "1,500,4\n", "1 row with more cells"),
}

REFUSED = {
    "one column": ("a\n1\n2\n3\n", "Two columns of numbers"),
    "units": ("a,b\n1 kg,2 m\n2 kg,3 m\n", "such as “3 m”"),
    "some percentages": ("a,b\n5%,1\n7,2\n9%,4\n", "mixes percentages"),
    "overflow": ("a,b\n1e308,1\n-1e308,5\n1,4\n", "too large"),
    "two rows": ("a,b\n1,2\n3,4\n", "At least 3"),
    "constant": ("a,b\n1,0.7\n2,0.7\n3,0.7\n", "“b” is constant"),
    "open quotation": (CLEAN + '"5,1\n6,2\n', "row 9 is out of place or never closed"),
    "either mark": ("a\tb\n1,234\t1\n2,500\t3\n3\t2\n", "“1,234” in “a” can be read in two ways"),
    "long integers": (
        "a,b\n" + "".join(f"{17 * 10**17 + 100 * k},{k}\n" for k in range(9)),
        "digits",
    ),
    "not UTF-8": (CLEAN.replace("a", "é").encode("cp1252"), "not a UTF-8"),
    "empty": ("", "empty"),
    "too large": (b"1,2\n" * 5_000_001, "over 20 MB"),
}


def give(page, content):
    page.get_by_label("Your table").fill("")
    data = content if isinstance(content, bytes) else content.encode()
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": data}
    page.get_by_label("Or choose a file").set_input_files(file)
    page.locator(".own-data :is(.readout, [role=alert])").wait_for()


def shown(page):
    return [text.replace("−", "-") for text in page.locator(".own-data dd").all_inner_texts()]


def expected(x, y):
    return [f"{len(x):,}", f"{cg.pearson(x, y):.3f}", f"{cg.spearman(x, y):.3f}"]


@pytest.fixture
def page(visit):
    page = visit("your-data/", permissions=["clipboard-read", "clipboard-write"])
    page.locator(".own-data .readout").wait_for()
    return page


def test_files_as_people_save_them_give_the_clean_result(page):
    sigma = [f"{float(f'{v:.4g}'):,g}" for v in cg.covariance_matrix({"x": X, "y": Y})[1]]
    for name, (content, left_out) in SAME_AS_CLEAN.items():
        give(page, content)
        assert shown(page) == expected(X, Y), name
        assert page.locator(".own-data td").all_inner_texts()[4:6] == sigma, name
        assert left_out in page.locator(".own-data [role=status]").inner_text(), name


def test_a_file_with_no_one_answer_gets_a_message_and_no_numbers(page):
    for name, (content, message) in REFUSED.items():
        give(page, content)
        assert message in page.get_by_role("alert").inner_text(), name
        assert shown(page) == [], name


def test_the_reader_settles_the_decimal_mark_and_the_header(page):
    give(page, REFUSED["either mark"][0])
    page.get_by_label("Decimal mark").select_option("Comma")
    assert shown(page) == expected([1.234, 2.5, 3], [1, 3, 2])
    give(page, "a\tb\n1.234\t1.5\n987\t2.5\n12.500\t3.5\n")
    expect(page.get_by_role("status")).to_contain_text("“1.234” is read as 1.234")
    expect(page.get_by_label("Decimal mark")).to_be_visible()
    give(page, "10,20\n" + rows("{},{}\n"))
    expect(page.get_by_role("status")).to_contain_text("The first row is counted as data")
    page.get_by_label("The first row holds names").check()
    page.get_by_label("Your table").press("Control+End")
    page.keyboard.type("\n")  # an edit keeps the choice
    assert shown(page) == expected(X, Y)


def test_a_header_with_no_name_for_the_row_labels_lines_up(page):
    give(page, "a\tb\tc\n" + rows("ann\t{}\t{}\t1\n"))
    assert page.locator(".own-data th").all_inner_texts()[1:3] == ["a", "b"]
    assert shown(page) == expected(X, Y)


def test_pasting_replaces_the_example_and_dropping_works(page):
    page.evaluate("text => navigator.clipboard.writeText(text)", rows("{}\t{}\n"))
    page.get_by_label("Your table").press("Control+v")
    assert shown(page) == expected(X, Y)
    drop = """text => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "table.csv"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, "1,1\n2,3\n3,2\n")
    expect(page.locator(".own-data dd")).to_have_text(["3", "0.500", "0.500"])


def test_names_stay_text_and_nothing_is_sent(page):
    requests = []
    page.on("request", lambda request: requests.append(request))
    give(page, "<img src=x>,<b>b</b>\n" + rows("{},{}\n"))
    expect(page.locator(".own-data th").nth(1)).to_have_text("<img src=x>")
    expect(page.locator(".own-data :is(img, b)")).to_have_count(0)
    assert [request.url for request in requests if request.resource_type != "font"] == []


def test_a_long_table_agrees_with_the_python_on_the_page(page, tmp_path):
    table = np.random.default_rng(0).lognormal(size=(100_000, 3)).cumsum(axis=1).round(4)
    give(page, "a;b;c\n" + "".join(";".join(map(comma, row)) + "\n" for row in table.tolist()))
    page.get_by_label("Up", exact=True).select_option("c")
    count, r, spearman = shown(page)
    assert [count, r, spearman] == expected(table[:, 0], table[:, 2])

    with page.expect_download() as download:
        page.get_by_role("button", name="Save columns.csv").click()
    download.value.save_as(tmp_path / "columns.csv")
    command = [sys.executable, "-c", PAGES["your-data/"].snippets[0].code]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    assert printed[0] == f"r = {r}, Spearman = {spearman}"
    listed = [row.split() for row in page.locator(".own-data tr").all_inner_texts()[-5:]]
    assert [(row[1], row[2]) for row in listed] == [
        (line.split()[0], line.split()[-1]) for line in printed[-5:]
    ]
