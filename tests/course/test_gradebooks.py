"""Marks reach a Canvas or Moodle gradebook, and nothing else in it changes."""

import csv
import io
import zipfile

import pytest

from coreflib import CoreflibError
from coreflib.course.grading.gradebooks import read_gradebook
from coreflib.course.grading.marking import Mark, Result
from coreflib.course.grading.reports import write_reports
from coreflib.course.grading.spreadsheets import as_csv
from coreflib.course.grading.written import Written
from coreflib.files import bundled
from tests.course.test_submissions import zipped

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (11),Week 1 (12),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,20.00,5.00,(read only)
"Lovelace, Ada",4711,007,ada,A,18.50,,92
"Núñez, Zoë",711,=1+1,zoe,A,EX,EX,
"Lovelace, Ada",12,009,ada2,"B
late",3,1.00,10
"""
MOODLE = """ID,Vollständiger Name,Matrikelnummer,Status,Bewertung,Bestwertung,Zuletzt geändert
Teilnehmer/in701,Ada Lovelace,1234,Abgegeben,,"10,00",-
Teilnehmer/in702,Zoë Núñez,702,Keine Abgabe,"3,00","10,00",-
"""


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, ""), delimiter=delimiter))


def filled(folder, totals, column=None, scale=False):
    read_gradebook(folder / "in.csv", column, scale).write(totals, 5, scale, folder / "out.csv")
    return (folder / "out.csv").read_bytes().decode("utf-8-sig")


@pytest.mark.parametrize("column", ["Week 1 (12)", "week 1", "12"])
@pytest.mark.parametrize(
    ("encoding", "delimiter"),
    [("utf-8", ","), ("utf-8-sig", ";"), ("utf-16", "\t"), ("cp1252", ",")],
)
def test_only_the_marks_of_those_who_sent_work_change(column, encoding, delimiter, tmp_path):
    rows = cells(CANVAS)
    with (tmp_path / "in.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    with pytest.warns(UserWarning, match="no row for gone_99"):
        text = filled(tmp_path, {"lovelaceada_4711": 4.5, "zoe_711": 2, "gone_99": 1}, column)
    rows[3][6] = "4.5"
    assert cells(text, delimiter) == rows


def test_a_worksheet_in_another_language_is_filled_in_and_may_be_scaled(tmp_path):
    (tmp_path / "in.csv").write_text(MOODLE, "utf-8")
    wanted = cells(MOODLE)
    wanted[1][4] = "4,5"
    with pytest.warns(UserWarning, match="gives 10 points, and the marks are out of 5"):
        assert cells(filled(tmp_path, {"Ada Lovelace_701": 4.5})) == wanted
    assert cells(filled(tmp_path, {"Ada Lovelace_701": 4.5}, scale=True))[1][4] == "9"


@pytest.mark.parametrize(
    ("text", "column", "student", "message"),
    [
        (CANVAS, None, "a_12", r'--column: "Essay \(11\)", "Week 1 \(12\)"'),
        (CANVAS, "Current Score", "a_12", "--column"),
        (CANVAS, "12", "anon_4711", "must not be anonymous"),
        ("Student,ID\nAda,12", None, "a_12", "has no assignment"),
        ("name,mark\nAda,3", None, "a_12", "is neither"),
        ("", None, "a_12", "is neither"),
    ],
)
def test_what_cannot_be_filled_in_is_refused(text, column, student, message, tmp_path):
    (tmp_path / "in.csv").write_text(text, "utf-8")
    with pytest.raises(CoreflibError, match=message):
        filled(tmp_path, {student: 1}, column)


def test_blank_lines_letter_case_and_the_order_of_columns_do_not_matter(tmp_path):
    (tmp_path / "in.csv").write_text(" \nSTUDENT,id,Week 1 (12)\n\nAda,7.0\n")
    assert cells(filled(tmp_path, {"ada_7": 3}))[-1] == ["Ada", "7.0", "3"]
    (tmp_path / "in.csv").write_text("Full name,Identifier,Grade\nAda,Participant 7,\n  \n")
    assert cells(filled(tmp_path, {"Ada_7": 3}))[1] == ["Ada", "Participant 7", "3"]


def test_a_mark_is_written_like_its_neighbours_and_no_work_replaces_none(tmp_path):
    (tmp_path / "in.csv").write_text("Student;ID;Week 1 (12)\n;;5\nAda;7;\nBo;8;3,5\nCy;9;\n")
    text = filled(tmp_path, {"ada_7": 0.5, "bo_8": None, "cy_9": None})
    assert [row[2] for row in cells(text, ";")[2:]] == ["0,5", "3,5", "0"]


def test_written_marks_join_the_total(tmp_path):
    (tmp_path / "written.csv").write_text(
        "assignment;question;student;answer;mark;Out of\n"
        "hw;Why?;Ada;No.;1,5;2\nhw;Why?;Bo;No.;good;\nhw;Why?;Cy;No.;;"
    )
    answer = Written("hw", "Why?", "No.")
    marks = {"hw.a": Mark("right", 1)}
    results = [Result(name, marks=marks, written=[answer]) for name in ("Ada", "Bo", "Cy")]
    with pytest.warns(UserWarning, match="'good' of Bo is no number"):
        assert write_reports(results, {"hw.a": 1}, tmp_path) == 3
    rows = cells((tmp_path / "marks.csv").read_text("utf-8"))[1:]
    assert [row[:3] for row in rows] == [["Ada", "2.5", "3"], ["Bo", "1", "3"], ["Cy", "1", "3"]]
    assert "2.5 of 3 points" in (tmp_path / "feedback/Ada.html").read_text("utf-8")


BLANK, SOLVED = (
    (bundled(f) / "00-start-here.ipynb").read_bytes() for f in ("exercises", "solutions")
)


@pytest.mark.slow
def test_canvas_s_zip_gives_a_gradebook_and_says_who_was_late(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sent = {"lovelaceada_LATE_4711_901_a.ipynb": SOLVED, "lovelaceada_12_902_a.ipynb": BLANK}
    (tmp_path / "submissions.zip").write_bytes(zipped(sent))
    (tmp_path / "export.csv").write_text(CANVAS, "utf-8")
    options = ["--gradebook", "export.csv", "--column", "Essay", "--scale"]
    assert cli("grade", "submissions.zip", *options)[0] == 0
    rows = cells((tmp_path / "grades/gradebook.csv").read_text("utf-8"))
    assert [row[5] for row in rows[3:]] == ["20", "EX", "0"]
    rows = cells((tmp_path / "grades/marks.csv").read_text("utf-8"))
    assert [row[-1] for row in rows] == ["late", "", "late"]
    assert not (tmp_path / "grades/feedback.zip").exists()

    header, first, *_ = cells((tmp_path / "grades/written.csv").read_text("utf-8"))
    (tmp_path / "grades/written.csv").write_text(as_csv([header, [*first[:-1], "2"]]), "utf-8")
    assert "Add a column `out of`" in cli("grade", "submissions.zip", *options, "--force")[2]
    assert [path.name for path in tmp_path.glob("grades/gradebook*")] == ["gradebook-outdated.csv"]


@pytest.mark.slow
def test_moodle_gets_its_feedback_back_under_its_own_names(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = ["Ada Lovelace_701_assignsubmission_file", "Zoë Núñez_702_assignsubmission_file"]
    (tmp_path / "NLP-Week 1-55.zip").write_bytes(zipped({f"{f}/a.ipynb": BLANK for f in folders}))
    assert cli("grade", "NLP-Week 1-55.zip")[0] == 0
    with zipfile.ZipFile(tmp_path / "grades/feedback.zip") as archive:
        assert archive.namelist() == [f"{folder}/feedback.html" for folder in folders]
        assert "Zoë Núñez" in archive.read(archive.namelist()[1]).decode()
