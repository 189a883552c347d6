"""Books saved as .xlsx. They are written part by part, to cover the forms that different writers use."""

import io
import json
import random
import zipfile
from xml.sax.saxutils import escape, quoteattr

import pytest
from command import QUICK, TERMS, book, refusal, rows, run

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
# The number format of each style: a built-in id, or a format code.
FORMATS = [
    0,
    9,
    14,
    "0.0%;[Red]-0.0%",
    "[$-409]d\\-mmm\\-yy;@",
    '0" days";[Red]0',
    '0"%"',
    "[$$-409]#,##0.00",
]
PERCENT, DATE, CUSTOM_PERCENT, CUSTOM_DATE, DAYS, LITERAL_PERCENT, DOLLARS = range(1, 8)


class Raw(str):
    """A cell's attributes and content, as XML."""


def format_number(value, style=0):
    return Raw(f's="{style}"><v>{value}</v>')


def format_relationships(*targets):
    entries = (
        f'<Relationship Id="r{i}" Type="{RELATIONSHIPS}/{kind}" Target="{path}"/>'
        for i, (kind, path) in enumerate(targets)
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def format_sheet(table, strings, trailer):
    lines = []
    for number, values in enumerate(table, 1):
        cells = []
        for column, value in enumerate(values):
            if type(value) is str:
                strings.append(f"<si><t>{escape(value)}</t></si>")
                value = f't="s"><v>{len(strings) - 1}</v>'
            elif isinstance(value, int | float):
                value = format_number(f"{value:.17G}")
            if value is not None:
                cells.append(f'<x:c r="{chr(ord("A") + column)}{number}" {value}</x:c>')
        lines.append(f'<x:row r="{number}">{"".join(cells)}</x:row>')
    return f'<x:worksheet xmlns:x="main"><x:sheetData>{"".join(lines)}</x:sheetData>{trailer}</x:worksheet>'


def build_parts(sheets, settings="", trailer="", hidden=()):
    strings = []
    parts = {
        f"xl/sheets/{i}.xml": format_sheet(table, strings, trailer) for i, table in enumerate(sheets.values())
    }
    entries = (
        f'<sheet name="{name}" r:id="r{i}" state="{"hidden" if name in hidden else "visible"}"/>'
        for i, name in enumerate(sheets)
    )
    codes = (
        f'<numFmt numFmtId="{164 + i}" formatCode={quoteattr(code)}/>'
        for i, code in enumerate(FORMATS)
        if type(code) is str
    )
    styles = (f'<xf numFmtId="{164 + i if type(code) is str else code}"/>' for i, code in enumerate(FORMATS))
    return parts | {
        "_rels/.rels": format_relationships(("officeDocument", "xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": format_relationships(
            *(("worksheet", "/" + path) for path in parts),
            ("sharedStrings", "strings.xml"),
            ("styles", "styles.xml"),
        ),
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONSHIPS}">{settings}'
        f"<sheets>{''.join(entries)}</sheets></workbook>",
        "xl/strings.xml": f"<sst>{''.join(strings)}</sst>",
        "xl/styles.xml": f'<styleSheet><numFmts>{"".join(codes)}</numFmts><cellStyleXfs><xf numFmtId="14"/>'
        f"</cellStyleXfs><cellXfs>{''.join(styles)}</cellXfs></styleSheet>",
    }


def compress_parts(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def build_table(*changes):
    trades = [TERMS | change for change in changes]
    names = list(dict.fromkeys(name for trade in trades for name in trade))
    return [names, *([trade.get(name) for name in names] for trade in trades)]


@pytest.fixture
def save(tmp_path):
    """Saves a table, or a dict of them by sheet name. Returns the arguments that price it."""
    (tmp_path / "market.json").write_text(json.dumps({"date": "2027-01-04", "rate": 0.05}))

    def save_workbook(sheets, **settings):
        parts = build_parts(sheets if isinstance(sheets, dict) else {"Trades": sheets}, **settings)
        (tmp_path / "book.xlsx").write_bytes(compress_parts(parts))
        return ["price", tmp_path / "book.xlsx", *QUICK, "--market", tmp_path / "market.json"]

    return save_workbook


def price_csv(*changes):
    return run("price", "-", *QUICK, input=book(*changes)).stdout


def test_every_form_of_a_cell_gives_the_csv_s_prices(save):
    forms = [
        {"vol": format_number("0.20000000000000001", PERCENT), "rate": format_number("5E-2", CUSTOM_PERCENT)},
        {"vol": format_number(20, LITERAL_PERCENT), "spot": format_number(100, DOLLARS), "strike": "$100.00"},
        {"maturity": format_number(46756, DATE)},
        {"maturity": format_number(46756, CUSTOM_DATE)},
        {"maturity": 46756},
        {"maturity": Raw('t="d"><v>2028-01-04T00:00:00</v>')},
        {"maturity": format_number(1, DATE), "strike": format_number(100, DAYS)},
        {
            "payoff": Raw(
                't="inlineStr"><is><r><t>euro</t></r><r><t>pean_x000D_</t></r><rPh><t>x</t></rPh></is>'
            )
        },
        {"type": Raw('t="str"><f>A1</f><v>call</v>'), "strike": Raw("><f>2*50</f><v>100</v>")},
        {"dividend": Raw('t="str"><f>""</f><v></v>')},
    ]
    table = [["Equity book"], [], *build_table(*forms)]
    assert run(*save(table)).stdout == price_csv(*[{}] * len(forms))


def test_the_1904_epoch(save):
    table = build_table({"maturity": format_number(46756 - 1462, DATE)})
    assert run(*save(table, settings='<workbookPr date1904="1"/>')).stdout == price_csv({})


def test_stored_numbers_are_independent_of_the_notation_in_text_cells(save):
    pair = {"payoff": "best-of", "spot": "100 90", "vol": "0.2 0.3", "correlation": 0.125, "maturity": 1.125}
    assert run(*save(build_table(pair | {"vol": "0,2 0,3"}))).stdout == price_csv(pair)


def test_text_with_an_unsettled_mark_is_refused(save):
    trades = [{"quantity": "1.000", "strike": "3.900,5"}, {"vol": "0.2"}]
    assert "'1.000' is ambiguous" in refusal(*save(build_table(*trades)))


def test_numbers_keep_every_bit(save):
    generator = random.Random(1)
    values = [generator.uniform(-1, 1) * 10 ** generator.randint(-30, 30) for _ in range(100)] + [
        0,
        1001,
        0.07,
    ]
    table = build_table(*({"id": value, "share": format_number(value, PERCENT)} for value in values))
    results = rows(run(*save(table), "--keep", "share").stdout)
    assert [float(row["id"]) for row in results] == values
    assert [(row["id"], row["share"]) for row in results[-3:]] == [
        ("0", "0%"),
        ("1001", "100100%"),
        ("0.07", "7%"),
    ]


def test_the_sheet_with_a_book_is_read_or_must_be_named(save):
    first, second = build_table({}), build_table({"strike": 90})
    guide = [["payoff", "what the trade pays"], ["strike", "its level"]]
    assert run(*save({"Guide": guide, "Old": second, "A": first}, hidden=["Old"])).stdout == price_csv({})
    words = save({"Guide": guide, "A": first, "B": second})
    assert "'A', 'B' each hold a book; choose one with --sheet" in refusal(*words)
    assert run(*words, "--sheet", "b").stdout == price_csv({"strike": 90})
    assert "no sheet 'C'; the sheets are 'Guide', 'A', 'B'" in refusal(*words, "--sheet", "C")
    assert "not an .xlsx" in refusal("price", "-", "--sheet", "A", input=book({}))


@pytest.mark.parametrize(
    ("cell", "settings", "expected"),
    [
        (Raw("><f>A1</f><v/>"), {}, "[Trades] row 2, column dividend: '#UNCALCULATED_FORMULA'"),
        (Raw("><f>A1</f><v>0</v>"), {"settings": '<calcPr fullCalcOnLoad="1"/>'}, "UNCALCULATED"),
        (Raw('t="e"><v>#N/A</v>'), {}, "'#N/A' is not a number"),
        (Raw('t="b"><v>1</v>'), {}, "'TRUE' is not a number"),
        (Raw('t="s"><v>999</v>'), {}, "shared string is missing"),
        (0.01, {"trailer": '<mergeCell ref="H2:H3"/>'}, "rows 2 to 3, column dividend: the cells are merged"),
    ],
)
def test_a_cell_with_no_usable_value_is_refused(save, cell, settings, expected):
    assert expected in refusal(*save(build_table({"dividend": cell}, {}), **settings))


def test_a_time_of_day_is_refused(save):
    table = build_table({"maturity": format_number(46756.5, DATE)})
    assert "'2028-01-04 12:00:00' is not a date" in refusal(*save(table))


def test_damaged_and_oversized_workbooks_are_refused(tmp_path):
    parts = build_parts({"Trades": build_table({})})
    content, sheet = compress_parts(parts), "xl/sheets/0.xml"
    size_offset = content.index(b"PK\1\2") + 24
    cases = {
        "truncated": content[:-30],
        "part is missing": compress_parts({"content.xml": "<ods/>"}),
        "sheets/0.xml": compress_parts(parts | {sheet: parts[sheet][:-5]}),
        "document type": compress_parts(parts | {sheet: "<!DOCTYPE x>" + parts[sheet]}),
        "limit of 1024 MiB": content[:size_offset]
        + (2**30 + 1).to_bytes(4, "little")
        + content[size_offset + 4 :],
        "limit of 32 MiB": compress_parts(build_parts({"Trades": build_table({"id": "x" * (33 << 20)})})),
        ".xls or encrypted": b"\xd0\xcf\x11\xe0",
    }
    for expected, damaged in cases.items():
        (tmp_path / "book.xlsx").write_bytes(damaged)
        assert expected in refusal("price", tmp_path / "book.xlsx")
