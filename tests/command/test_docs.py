import pytest
from command import QUICK, ROOT, rows, run
from pages import blocks, run_script

SCRIPTS = [script for page in ("command.md", "greeks.md", "exercise.md") for script in blocks(page, "sh")]
SCRIPTS += blocks("../README.md", "sh")[1:]


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_commands_run(script, tmp_path):
    assert run_script(script, tmp_path)


@pytest.mark.parametrize("page", ["book.md", "market.md"])
def test_the_books_are_priced(page, tmp_path):
    (book,) = blocks(page, "csv")
    market = tmp_path / "market.json"
    market.write_text(*blocks("market.md", "json"))
    priced = rows(run("price", "-", "--market", market, *QUICK, input=book).stdout)
    assert [row["id"] for row in priced if float(row["price"]) > 0] == [row["id"] for row in rows(book)]


@pytest.mark.parametrize(
    ("page", "language", "file"),
    [
        ("c-api.md", "c", "api/one_trade.c"),
        ("python.md", "python", "python/tour.py"),
        ("exercise.md", "c", "payoffs/bermudan_asian.c"),
    ],
)
def test_the_listings_are_the_examples(page, language, file):
    assert blocks(page, language) == [(ROOT / "examples" / file).read_text()]
