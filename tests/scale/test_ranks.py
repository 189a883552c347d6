import pytest
from command import QUICK, book, flags, rows, run
from ranks import JOBS, VARIANCE_SWAP, figures, launch, on_ranks


def alone(words, text):
    return figures(run(*words, "--format", "json", input=text).stdout)[1]


@pytest.mark.parametrize("job", JOBS)
def test_any_number_of_ranks_gives_the_same_bits(job):
    words, text = JOBS[job]
    words = [*words, "--device", "cpu"]
    wanted = alone(words, text)
    for count in 1, 2, 3, 7:
        assert on_ranks(count, words, text)[1] == wanted


@pytest.mark.parametrize("method", ["sobol", "midpoint"])
def test_the_other_ways_to_pi(method):
    words = ["pi", "--method", method, "--samples", "1000003", "--device", "cpu"]
    assert on_ranks(3, words, "")[1] == alone(words, "")


def test_a_payoff_file():
    terms = flags(payoff="variance_swap", type=None, strike=None, fixings=12, notional=100, vol_strike=0.2)
    words = ["price", "--payoff-file", str(VARIANCE_SWAP), *terms, "--paths", "10007", "--device", "cpu"]
    assert on_ranks(3, words, "")[1] == alone(words, "")


def test_a_long_book_reaches_every_rank(tmp_path):
    path = tmp_path / "book.csv"
    path.write_text(book(*({"id": "trade " * 60 + str(i), "strike": 50 + i / 10} for i in range(1500))))
    words = ["price", str(path), "--paths", "64", "--device", "cpu"]
    assert on_ranks(3, words, "")[1] == alone(words, "")


def test_only_the_first_rank_writes(tmp_path):
    words = ["price", *flags(), *QUICK, "--plot", "plot.svg", "--output"]
    done = launch((1, [*words, "first.csv"]), (2, [*words, "others.csv"]), cwd=tmp_path)
    assert not done.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first.csv", "plot.svg"]
    assert len(rows((tmp_path / "first.csv").read_text())) == 1


def test_help_is_printed_once():
    assert launch((2, ["price", "--help"])).stdout == run("price", "--help").stdout
