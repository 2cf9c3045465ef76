"""Tables as they arrive from a spreadsheet, a PDF, a web page or R."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlr_helpers.errors import DataError
from mlr_helpers.teach.site.calculator.paste import MAX_CHARACTERS, MAX_ROWS, read_paste

EXPECTED = {"y": [140, 155, 159], "X1": [6.5, -6.2, 6.7], "X2": [22, 25, 24]}
PASTES = {
    "typed": "y X1 X2\n140 6.5 22\n155 -6.2 25\n159 6.7 24",
    "blank lines": "\n\n y X1 X2 \r\n\r\n140 6.5 22\r\n155 -6.2 25\r\n159 6.7 24\r\n\r\n",
    "spreadsheet": "y\tX1\tX2\t\n140\t6.5\t22\t\n155\t-6.2\t25\t\n159\t6.7\t24\t\n\t\t\t\n",
    "blank column": "\ty\t\tX1\tX2\n\t140\t\t6.5\t22\n\t155\t\t-6.2\t25\n\t159\t\t6.7\t24",
    "title": "Week 3\t\t\ny\tX1\tX2\n140\t6.5\t22\n155\t-6.2\t25\n159\t6.7\t24",
    "two titles": "Week 3,,\nBy me,,\n\ny,X1,X2\n140,6.5,22\n155,-6.2,25\n159,6.7,24",
    "line break in a cell": '"a\nb"\ty\tX1\tX2\n"c\nd"\t140\t6.5\t22\ne\t155\t-6.2\t25\n'
    "f\t159\t6.7\t24",
    "fenced": "```text\ny X1 X2\n140 6.5 22\n155 -6.2 25\n159 6.7 24\n```",
    "csv": '\ufeff"y","X1","X2"\n140,6.5,22\n155,-6.2,25\n159,6.7,24',
    "spaced csv": "y, X1, X2\n140, 6.5, 22\n155, -6.2, 25\n159, 6.7, 24",
    "semicolons": "y;X1;X2\n140;6,5;22\n155;-6,2;25\n159;6,7;24",
    "decimal commas": "y X1 X2\n140 6,5 22\n155 -6,2 25\n159 6,7 24",
    "pdf": "Table 3.1 Sales\ny X1 X2\n140 6.5 22\n155 −6.2 25\n159 6.7 24",
    "pdf with spaced minus": "y X1 X2\n140 6.5 22\n155 − 6.2 25\n159 6.7 24",
    "no-break spaces": "y\xa0X1\xa0X2\n140\xa06.5\xa022\n155\xa0–6.2\xa025\n159\xa06.7\xa024",
    "units": "y X1 X2\n$140 6.5 22%\n$ 155 -6.2 25 %\n$159 6.7 24%",
    "markdown": "| y | X1 | X2 |\n|--:|--|:-:|\n| 140 | 6.5 | 22 |\n|155|-6.2|25|\n|159|6.7|24|",
    "R": "> d\n    y   X1 X2\n1 140  6.5 22\n2 155 -6.2 25\n3 159  6.7 24",
    "R unindented": "y   X1 X2\n1 140  6.5 22\n2 155 -6.2 25\n3 159  6.7 24",
    "R subset": "     y   X1 X2\n9  140  6.5 22\n2  155 -6.2 25\n13 159  6.7 24",
    "R row names": "   y X1 X2\nMazda RX4 140 6.5 22\nValiant 155 -6.2 25\nFiat X1-9 159 6.7 24",
    "R row names with numbers": "     y   X1 X2\nMazda RX4 Wag  140  6.5 22\n"
    "Datsun 710     155 -6.2 25\nValiant        159  6.7 24",
    "knitr": "##     y   X1 X2\n## 1 140  6.5 22\n## 2 155 -6.2 25\n## 3 159  6.7 24",
    "tibble": "# A tibble: 3 × 3\n      y    X1    X2\n  <dbl> <dbl> <dbl>\n"
    "1   140   6.5    22\n2   155  -6.2    25\n3   159   6.7    24",
    "write.csv": '"","y","X1","X2"\n"1",140,6.5,22\n"2",155,-6.2,25\n"3",159,6.7,24',
    "write.table": '"y" "X1" "X2"\n"1" 140 6.5 22\n"2" 155 -6.2 25\n"3" 159 6.7 24',
    "R vectors": "y <- c(140, 155, 159)\nX1 <- c(6.5, -6.2, 6.7)\nX2 = c(22,25,24)",
    "lists": "y: 140 155 159\nX1: 6,5 -6,2 6,7\nX2: 22 25 24",
    "pandas": "     y   X1  X2\n0  140  6.5  22\n1  155 -6.2  25\n2  159  6.7  24",
    "people": "Name y X1 X2\nAnn Lee 140 6.5 22\nBo 155 -6.2 25\nCy de Vries 159 6.7 24",
    "people, two words": "Name y X1 X2\nAnn Lee 140 6.5 22\nBo Ek 155 -6.2 25\nCy Ng 159 6.7 24",
    "surname first": "Name y X1 X2\nLee, Ann 140 6.5 22\nEk, Bo 155 -6.2 25\nNg, Cy 159 6.7 24",
    "quoted people": 'Name,y,X1,X2\n"Lee, A",140,6.5,22\n"Ek, B",155,-6.2,25\nNg,159,6.7,24',
    "two text columns": "a b y X1 X2\np q 140 6.5 22\np r 155 -6.2 25\ns r 159 6.7 24",
    "timestamps": "t,y,X1,X2\n1 Jan 8:00,140,6.5,22\n2 Jan 9:00,155,-6.2,25\n3 Jan 9:00,159,6.7,24",
}


def read_numbers(text, **options):
    columns = (column for column in read_paste(text, **options).columns if column.is_numeric)
    return {x.name: x.problem or [cell and float(cell) for cell in x.cells] for x in columns}


def get_diagnostic(text, **options):
    with pytest.raises(DataError) as error:
        read_paste(text, **options)
    return error.value.diagnostic


@pytest.mark.parametrize("name", PASTES)
def test_paste_gives_the_same_table(name):
    assert read_numbers(PASTES[name]) == EXPECTED


@pytest.mark.parametrize("separator", [" ", "\t", ", "])
def test_table_that_runs_across_is_transposed(separator):
    text = "Price_1_2_3_5\nArea_4_6_5_9".replace("_", separator)
    assert read_numbers(text) == {"Price": [1, 2, 3, 5], "Area": [4, 6, 5, 9]}


def test_layout_option_overrides_detection():
    assert read_numbers("a 1 2\nb 3 4\nc 5 7", layout="across")["c"] == [5, 7]
    text = "town 2019 2020\nA 3 4\nB 5 7"
    assert "Line 1 is read as data" in read_paste(text).notes[0]
    assert read_numbers(text, layout="header") == {"2019": [3, 5], "2020": [4, 7]}
    assert read_numbers("1 2\n3 4") == {"Column 1": [1, 3], "Column 2": [2, 4]}


@pytest.mark.parametrize(
    "header", ["House price\tFloor area", "House price  Floor area", '"House price" "Floor area"']
)
def test_name_with_a_space_is_read_where_the_columns_are_clear(header):
    text = f"{header}\n5\t3\n7\t4" if "\t" in header else f"{header}\n5 3\n7 4"
    assert read_numbers(text) == {"House price": [5, 7], "Floor area": [3, 4]}


@pytest.mark.parametrize("header", ["House price Floor area", "Test 1 Test 2", "y y", "price"])
def test_unclear_names_are_settled_by_the_names_option(header):
    text = f"{header}\n5 3\n7 4\n9 4"
    assert (diagnostic := get_diagnostic(text)).code == "names" and "Line 1" in diagnostic.cause
    assert read_numbers(text, names="A b, C d") == {"A b": [5, 7, 9], "C d": [3, 4, 4]}


@pytest.mark.parametrize("text", ["y x\n7 3\n245,000 4", 'y,x\n7,3\n"245,000",4'])
def test_245_000_needs_the_decimal_mark(text):
    diagnostic = get_diagnostic(text)
    assert diagnostic.code == "decimal_mark" and diagnostic.cause.startswith("Line 3: 245,000")
    assert read_numbers(text, decimal_mark=".")["y"] == [7, 245_000]
    assert read_numbers(text, decimal_mark=",")["y"] == [7, 245]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["245,000", "1,245,000"], [245_000, 1_245_000]),
        (["245,000", "2.5"], [245_000, 2.5]),
        (["245,000", "2,5"], [245, 2.5]),
        (["1.245,5", "2.000"], [1245.5, 2000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1.250", "2.500"], [1.25, 2.5]),
        (["245 000", "1'200"], [245_000, 1200]),
        (["1.5e3", ".5"], [1500, 0.5]),
        (["-$3.50", "NA"], [-3.5, None]),
    ],
)
def test_other_cells_settle_the_decimal_mark(cells, expected):
    assert read_numbers(f"y\tx\n{cells[0]}\t1\n{cells[1]}\t2")["y"] == expected


@pytest.mark.parametrize("line", [2, 3, 5])
@pytest.mark.parametrize("cell", ["1O", "2..5", "2,5", "<5", "3-4"])
def test_invalid_cell_names_its_line(line, cell):
    lines = ["y x", "1.5 2", "3.5 4", "5.5 7", "6.5 9"]
    lines[line - 1] = f"{cell} 8"
    assert read_numbers("\n".join(lines))["y"].startswith(f"Line {line}: {cell!r}")


@pytest.mark.parametrize("row", ["3", "3 4 5", "Source: made up"])
def test_row_of_another_length_names_its_line(row):
    assert get_diagnostic(f"y x\n1 2\n\n{row}\n5 7\n6 9").cause.startswith("Line 4 ")


@pytest.mark.parametrize("row", ["Total\t20\t28", "Mean\t4\t5.6", "\t20\t28", "Σ\t20\t28"])
def test_summary_row_is_refused(row):
    text = f"id\ty\tx\na\t1\t2\nb\t3\t4\nc\t5\t7\nd\t6\t9\ne\t5\t6\n{row}"
    assert get_diagnostic(text).cause.startswith("Line 7 is a summary")


def test_first_row_with_only_a_label_is_not_the_header():
    assert read_numbers("id,y,x\nAnn,,\nBo,1,2\nCy,3,5")["y"] == [None, 1, 3]


def test_input_past_the_limits_is_refused():
    assert len(read_numbers("y x\n" + "1 2\n" * MAX_ROWS)["y"]) == MAX_ROWS
    for text in (
        "y x\n" + "1 2\n" * (MAX_ROWS + 1),
        "1" * (MAX_CHARACTERS + 1),
        ("1 " * 31 + "\n") * 3,
    ):
        assert get_diagnostic(text).code == "limit"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*'12,.;|"\t-e$ \n\n', "y", "NA", "2 5\n", "a b\n"])).map("".join),
    st.sampled_from(["", " ", ",", "\t"]),
    st.sampled_from(["", "header", "no_header", "across"]),
    st.sampled_from(["", "a,b"]),
)
def test_any_text_gives_equal_columns_or_a_data_error(text, separator, layout, names):
    try:
        table = read_paste(text, separator, "", layout, names)
    except DataError:
        return
    assert len({len(column.cells) for column in table.columns}) <= 1
