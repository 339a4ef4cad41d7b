"""Which rows are data: nothing is skipped on a resemblance, and an option restores whatever is skipped."""

import pytest

from knncore.io import read_table, read_text
from tests.helpers.table_files import get_note_codes, get_read_error, get_rows

HEADER = "area,rooms,condition\n"
ROWS = "120,4,Good\n80,2,Poor\n100,3,Good\n60,1,Poor\n"
NAMED_ROWS = "area,rooms,owner\n120,4,Ann\n80,2,Bo\n100,3,Cy\n60,1,Di\n"


@pytest.mark.parametrize("last_row", ["95,2,Average", "90,1,Average", "70,3,Total", "75,3,平均", ",,Average"])
def test_last_row_with_a_summary_word_and_other_numbers_is_data(last_row):
    table = read_text(f"{HEADER}{ROWS}{last_row}\n", {})
    assert (get_rows(table)[-1], table.notes) == (last_row.split(","), [])


@pytest.mark.parametrize(
    "footer",
    ["360,10,Total\n", "90,2.5,Average\n", "360,10,合计\n90.0,2.50,平均\n", "Total,10,\n", "900,25,Sum\n"],
)
def test_summary_rows_are_skipped_and_can_be_restored(footer):
    text, count = HEADER + ROWS + footer, footer.count("\n")
    table = read_text(text, {})
    assert (table.n_rows, table.reading["footer_rows"], get_note_codes(table)) == (
        4,
        count,
        ["total_skipped"],
    )
    assert read_text(text, {"footer_rows": 0}).n_rows == 4 + count


def test_total_below_a_data_row_named_average():
    table = read_text(f"{HEADER}{ROWS}40,5,Average\n400,15,Total\n", {})
    assert get_rows(table)[-1] == ["40", "5", "Average"]


@pytest.mark.parametrize(
    "first_row",
    [
        "-,-,Eve",
        "--,.,",
        "—,—,",
        "#DIV/0!,#VALUE!,Eve",
        "unknown,n.d.,",
        "<50,<1,",
        "absent,refused,Eve",
        "refused,not measured,",
        "无,无,",
    ],
)
def test_first_row_with_placeholders_is_data(first_row):
    table = read_text(NAMED_ROWS.replace("\n", f"\n{first_row}\n", 1), {})
    assert get_rows(table)[0] == first_row.split(",")


@pytest.mark.parametrize(
    "subheader", ["m²,count,", "(m2),(n),-", "How large?,How many?,Whose?", "面积,房间,业主"]
)
def test_subheader_is_skipped_and_can_be_restored(subheader):
    text = NAMED_ROWS.replace("\n", f"\n{subheader}\n", 1)
    assert get_rows(read_text(text, {})) == get_rows(read_text(NAMED_ROWS, {}))
    assert get_rows(read_text(text, {"subheader_rows": 0}))[0] == subheader.split(",")


@pytest.mark.parametrize(
    "text",
    [
        '# of rooms,type,"a, b"\nmany,flat,x\nfew,house,y\nfew,flat,x\nmany,flat,x\n',
        "# of rooms,area\n3,1.5\n4,2.5\n",
        "# children,area,class\n3,1.5,a\n4,2.5,b\n",
        "# wins,# losses\n3,1\n4,2\n",
    ],
)
def test_number_sign_in_a_heading_is_kept(text):
    table = read_text(text, {})
    assert (table.names[0], table.n_rows) == (text.partition(",")[0], text.count("\n") - 1)


ANSWERS = "Agree,Bus\nDisagree,Car\nAgree,Car\nAgree,Bus\n"
IMPORT_IDS = '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'


def test_qualtrics_header_rows_are_skipped_without_any_numeric_column():
    text = f"Q1,Q2\nDo you agree?,How do you travel?\n{IMPORT_IDS}{ANSWERS}"
    table = read_text(text, {})
    assert (table.names, table.n_rows, table.reading["subheader_rows"]) == (["Q1", "Q2"], 4, 2)
    assert read_text(text, {"subheader_rows": 0}).n_rows == 6


def test_qualtrics_without_import_ids():
    text = "StartDate,EndDate,Q1\nStart Date,End Date,Do you agree?\nearly,late,Agree\nearly,late,Disagree\n"
    assert read_text(text, {}).n_rows == 2


def test_surveymonkey_options_name_their_columns():
    text = (
        "Respondent ID,Collector ID,Start Date,End Date,Age?,Which do you use?,,,Happy?\n"
        ",,,,Open-Ended Response,Bus,Train,Bike,Response\n"
        "101,7,2024-01-01,2024-01-01,31,Bus,,Bike,Yes\n"
        "102,7,2024-01-02,2024-01-02,45,,Train,,No\n"
    )
    table = read_text(text, {})
    options = [f"Which do you use? - {option}" for option in ("Bus", "Train", "Bike")]
    assert (table.names[4:], table.n_rows) == (["Age?", *options, "Happy?"], 2)
    assert read_text(text, table.reading).names == table.names


def test_surveymonkey_export_without_the_respondent_details():
    text = "Respondent ID,Age?,Happy?\n,Open-Ended Response,Response\n101,31,Yes\n102,45,No\n"
    assert read_text(text, {}).n_rows == 2


def test_response_as_a_recurring_value_is_data():
    assert read_text("id,dose,outcome\n,5,Response\n2,6,None\n3,7,Response\n", {}).n_rows == 3


def test_title_rows_count_comments_and_titles():
    text = f"# one\n\n# two\nHouses\n{HEADER}{ROWS}"
    table = read_text(text, {})
    assert (table.reading["title_rows"], table.n_rows) == (3, 4)
    assert table.with_other_header().reading["title_rows"] == 2
    assert read_text(text, {"title_rows": 0, "header": False}).n_rows == 8
    assert get_rows(read_text(text, {"title_rows": 5, "header": False}))[0] == ["80", "2", "Poor"]


def test_repeated_headers_can_be_restored():
    text = HEADER + ROWS + HEADER + ROWS
    assert [read_text(text, {"keep_extras": keep}).n_rows for keep in (False, True)] == [8, 9]


@pytest.mark.parametrize("key", ["title_rows", "subheader_rows", "footer_rows"])
def test_skipping_every_row_is_rejected(key):
    data = (HEADER + ROWS).encode()
    assert get_read_error(data, {key: 99})[0] == "all_rows_skipped"
    assert read_table(data, "a", {key: 1, "header": True}).n_rows == 3
