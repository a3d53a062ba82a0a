"""The bundled tables are unchanged, documented, and give their published figures."""

import hashlib
from importlib.resources import files

import pytest

import covguide as cg

DATA = files("covguide") / "data"
TABLES = {
    "adults": (5175, 4, "6df458204186e29b640b3f8e3d20cda0888e8b8502271cee1a06bbb9542022f7"),
    "anscombe": (44, 3, "745287ad067123698885bcc87bf2d29a7be4655a930d72fc2ad171a01f46fee7"),
    "longley": (16, 7, "ffe5043f86b204c3dd46f6f3d8a611abfbdf2a30cb0178ae8317d5501deee5d3"),
    "penguins": (344, 8, "1867a776a83379df4219f227bb1effb967da12adb13732127c8c8d120434c29b"),
    "stackloss": (21, 4, "b511cb73f27e84889a29ac19a19423e9f3a1f13053d925c4f8edd1ffd86f5494"),
    "wine": (178, 14, "3ce67f610c87c7ad0ca5cd5c50b19fecfc80d0b21916b53a650c49610fd0ba89"),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_unchanged_and_documented(name):
    rows, columns, checksum = TABLES[name]
    text = (DATA / f"{name}.csv").read_text("utf-8")
    assert hashlib.sha256(text.encode()).hexdigest() == checksum
    table = cg.load_dataset(name)
    assert table.shape == (rows, columns)
    section = (DATA / "README.md").read_text("utf-8").split(f"## {name}\n")[1].split("##")[0]
    for words in ["Citation", "Licence", "Taken from", *(f"`{column}`" for column in table)]:
        assert words in section


def test_penguin_bills():
    penguins = cg.load_dataset("penguins")
    tables = [penguins, *(rows for _, rows in penguins.groupby("species"))]
    r = [cg.pearson(t.bill_length_mm, t.bill_depth_mm, missing="drop") for t in tables]
    assert r == pytest.approx([-0.235, 0.391, 0.654, 0.643], abs=5e-4)


def test_adult_heights_and_weights():
    adults = cg.load_dataset("adults")
    assert adults.age.min() == 20
    assert cg.pearson(adults.height_cm, adults.weight_kg) == pytest.approx(0.444, abs=5e-4)


def test_anscombes_series_share_one_correlation():
    quartet = cg.load_dataset("anscombe")
    r = [cg.pearson(rows.x, rows.y) for _, rows in quartet.groupby("series")]
    assert r == pytest.approx([0.816] * 4, abs=1e-3)
    assert quartet.query("series == 'I' and x == 7").y.item() == 4.82


def test_wine_cultivars():
    assert cg.load_dataset("wine").cultivar.value_counts().to_dict() == {1: 59, 2: 71, 3: 48}


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(ValueError, match=r"\"penguins\".* not 'iris'"):
        cg.load_dataset("iris")
