"""Each site's download is recognised, and every file in it is somebody's or is listed."""

import json
import os
import unicodedata
from datetime import UTC, datetime

import pytest

from grader.classroom.intake.dates import read_time
from grader.classroom.intake.month_names import MONTH_NAMES
from grader.errors import UserError
from tests.classroom.intake import downloads
from tests.classroom.intake.downloads import STUB, code, notebook, take, write, zipped

ONE, TWO = code(1), code(2)
SITES = [
    (downloads.canvas, "Canvas", "4501", "4502"),
    (downloads.moodle, "Moodle", "participant-31", "participant-32"),
    (downloads.blackboard, "Blackboard", "s001", "s002"),
    (downloads.brightspace, "Brightspace", "501", "502"),
    (downloads.gradescope, "Gradescope", "s001@example.edu", "s002@example.edu"),
    (downloads.clones, "folder", "stats-lda-s001", "stats-lda-s002"),
    (downloads.folder, "folder", "s001", "s002"),
]


@pytest.mark.parametrize("form", ["download", "download.zip"])
@pytest.mark.parametrize(("site", "platform", "one", "two"), SITES)
def test_a_download_is_recognised_zipped_or_not(tmp_path, site, platform, one, two, form):
    taken = take(write(tmp_path / form, site(ONE, TWO)))
    assert (taken.platform, taken.problems, taken.refused) == (platform, {}, {})
    assert taken.modules == {one: ONE, two: TWO}
    assert all(list(work.files) == ["lda.py"] for work in taken.work.values())


@pytest.mark.parametrize(("site", "platform", "one", "two"), [*SITES[:4], *SITES[5:]])
def test_a_download_zipped_again_on_a_mac(tmp_path, site, platform, one, two):
    files = {}
    for name, content in site(ONE, TWO).items():
        name = unicodedata.normalize("NFD", name)
        files |= {f"hw 1/{name}": content, f"__MACOSX/hw 1/._{name}": b"\0\5"}
    taken = take(write(tmp_path / "Archive.zip", files | {"hw 1/.DS_Store": b"\0"}))
    assert (taken.platform, taken.problems) == (platform, {})
    assert taken.modules == {one: ONE, two: TWO}


@pytest.mark.parametrize(("site", "platform", "one", "two"), SITES)
def test_one_roster_fits_every_site_and_changes_no_id(tmp_path, site, platform, one, two):
    roster = write(tmp_path / "roster.csv", downloads.ROSTER)
    taken = take(write(tmp_path / "download.zip", site(ONE, TWO)), roster)
    assert (taken.modules, taken.problems) == ({one: ONE, two: TWO}, {})
    assert [taken.submissions[who].identity.name for who in (one, two, *taken.missing)] == [
        "Student One",
        "Stüdent Two",
        "Student Three",
    ]


def test_accents_survive_a_zip_that_does_not_declare_utf8(tmp_path):
    content = zipped({"ZoXX/lda.py": ONE, "s2/lda.py": TWO}).replace(b"ZoXX", "Zoë".encode())
    assert take(write(tmp_path / "class.zip", content)).modules == {"Zoë": ONE, "s2": TWO}


@pytest.mark.parametrize("site", [downloads.blackboard, downloads.brightspace])
def test_the_time_is_the_latest_attempts(tmp_path, site):
    times = [
        s.submitted_at for s in take(write(tmp_path / "d", site(ONE, TWO))).submissions.values()
    ]
    assert times == [datetime(2026, 1, 5, 13, 5), datetime(2026, 1, 6, 0, 30)]


def test_a_later_attempt_without_code_does_not_replace_the_work(tmp_path):
    later = {"502-88 - Stüdent Two - Jan 9, 2026 900 AM/report.pdf": "%PDF"}
    taken = take(write(tmp_path / "d", downloads.brightspace(ONE, TWO) | later))
    assert taken.modules["502"] == TWO
    assert taken.submissions["502"].submitted_at == datetime(2026, 1, 6, 0, 30)
    assert "last attempt holds no Python" in taken.problems["502"]


def test_canvas_marks_lateness_and_has_no_time(tmp_path):
    taken = take(write(tmp_path / "d", downloads.canvas(ONE, TWO)))
    assert [(s.marked_late, s.submitted_at) for s in taken.submissions.values()] == [
        (False, None),
        (True, None),
    ]


def test_canvas_resubmissions_helpers_text_entries_and_strays(tmp_path):
    files = {
        "onestudent_4501_99_lda.py": code("old"),
        "onestudent_4501_100_lda-1.py": "import helpers\n" + ONE,
        "onestudent_4501_101_helpers-1.py": "x = 1",
        "onestudent_4502_102_12345_lda.py": TWO,
        "threestudent_4503_text.html": "<p>see my mail</p>",
        "LATE_anon_aB3xZ_104_lda.py": code(4),
        "emailed.py": code(5),
    }
    taken = take(write(tmp_path / "d.zip", files))
    assert taken.modules == {"4501": "import helpers\n" + ONE, "4502": TWO, "anon-aB3xZ": code(4)}
    assert taken.work["4501"].files["helpers.py"] == b"x = 1"
    assert taken.submissions["anon-aB3xZ"].marked_late
    assert "`text.html`" in taken.refused["4503"]
    assert "replaced by a later upload" in taken.problems["4501"]
    assert "whose it is" in taken.problems["emailed.py"]


@pytest.mark.parametrize("pattern", ["s{}_2026_01_lda", "hw_1_00{}_lda"])
def test_names_that_only_look_like_canvas_stay_separate_students(tmp_path, pattern):
    expected = {pattern.format(n): code(n) for n in (1, 2)}
    files = {f"{name}.py": text for name, text in expected.items()}
    assert take(write(tmp_path / "d", files)).modules == expected


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle_layouts_and_two_students_of_one_name(tmp_path, joint):
    files = {f"Student One_{n}_assignsubmission_file{joint}lda.py": code(n) for n in (1, 2)}
    files["Student One_1_assignsubmission_onlinetext/onlinetext.html"] = "<p>Hello</p>"
    taken = take(write(tmp_path / "d.zip", files))
    assert taken.modules == {"participant-1": ONE, "participant-2": TWO}


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard_usernames_with_underscores(tmp_path, receipts):
    files = {}
    for user in ("a_one", "b_one"):
        files[f"HW_1_{user}_attempt_2026-01-05-13-05-00_lda.py"] = code(user)
        if receipts:
            files[f"HW_1_{user}_attempt_2026-01-05-13-05-00.txt"] = f"Name: Student ({user})\n"
    assert take(write(tmp_path / "d", files)).modules == {u: code(u) for u in ("a_one", "b_one")}


def test_flat_brightspace_with_logins_tells_namesakes_apart(tmp_path):
    files = {
        f"50{n}-88 - s{n} Student One - Sep 20, 2026 1035 PM - lda.py": code(n) for n in (1, 2)
    }
    rows = "OrgDefinedId,Username,Last Name,First Name\n#72,#s2,One,Student\n#71,#s1,One,Student\n"
    taken = take(write(tmp_path / "d", files), write(tmp_path / "r.csv", rows))
    assert (taken.modules, taken.problems) == ({"501": ONE, "502": TWO}, {})
    assert taken.submissions["501"].identity.aliases == ("s1", "71")


def test_gradescope_times_groups_and_nameless_work(tmp_path):
    files = downloads.gradescope(ONE, TWO)
    files["assignment_9_export/submission_metadata.yml"] += (
        "submission_13:\n  :submitters:\n  - :email: a@example.edu\n  - :email: b@example.edu\n"
        "submission_14:\n  :submitters:\n"
    )
    files |= {f"assignment_9_export/submission_{n}/lda.py": code(n) for n in (13, 14, 15)}
    taken = take(write(tmp_path / "d.zip", files))
    assert taken.submissions["s002@example.edu"].submitted_at == datetime(
        2026, 1, 6, 8, 30, 0, 0, UTC
    )
    assert taken.submissions["s001@example.edu"].identity.aliases == ("007",)
    assert taken.modules["a@example.edu"] == taken.modules["b@example.edu"] == code(13)
    assert set(taken.problems) == {"submission_14", "submission_15"}


def fetched(*students):
    return json.dumps({"format": 1, "students": students})


def test_fetched_clones_take_their_time_and_absences_from_the_record(tmp_path):
    record = fetched(
        {"student": "s001", "folder": "a", "submitted_at": "2026-01-05T13:05:00Z"},
        {"student": "s002", "folder": "b", "reason": "GitHub has no record of the push"},
        {"student": "s003", "status": "missing", "reason": "no repository"},
        {"student": "s004", "status": "unreachable", "reason": "HTTP 502", "folder": "d"},
    )
    files = {"fetched.json": record, "a/lda.py": ONE, "b/lda.py": TWO, "d/lda.py": code("stale")}
    taken = take(write(tmp_path / "clones", files))
    assert (taken.modules, taken.missing) == ({"s001": ONE, "s002": TWO}, ["s003"])
    assert "HTTP 502" in taken.refused["s004"]
    assert taken.submissions["s001"].submitted_at == datetime(2026, 1, 5, 13, 5, tzinfo=UTC)
    assert "no record" in taken.problems["s002"]


@pytest.mark.parametrize("given", ["clones", "clones/s001"])
def test_a_students_own_record_and_file_dates_give_no_time(tmp_path, given):
    forged = fetched({"student": "s001", "folder": "x", "submitted_at": "2020-01-01T00:00:00Z"})
    write(tmp_path / "clones/s001", {"fetched.json": forged, "lda.py": ONE, "x/lda.py": TWO})
    os.utime(tmp_path / "clones/s001/lda.py", (0, 0))
    taken = take(tmp_path / given)
    assert {submission.submitted_at for submission in taken.submissions.values()} == {None}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d", {}, "no submissions here"),
        ("d", {"a.pdf": ""}, "only `a.pdf`"),
        ("d.zip", b"PK cut short", "not a zip"),
        ("d", {"fetched.json": '{"format": 2}'}, "statgrade fetch"),
        ("d", {"submission_metadata.yml": "a: [b"}, "Export the submissions again"),
    ],
)
def test_a_path_without_usable_submissions_is_the_users_error(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        take(write(tmp_path / name, content))


def test_one_file_brings_the_helpers_that_it_imports(tmp_path):
    write(tmp_path, {"s9.py": "import tools\n" + ONE, "tools.py": "x = 1", "s8.py": TWO})
    assert set(take(tmp_path / "s9.py").work["s9"].files) == {"lda.py", "tools.py"}
    assert ONE in take(write(tmp_path / "s7.ipynb", notebook(ONE))).modules["s7"]


@pytest.mark.parametrize("name", ["s001", "s001.zip"])
def test_a_path_that_is_one_students_work(tmp_path, name):
    taken = take(write(tmp_path / name, {"lda.py": ONE, "tools.py": "", "plots/a.png": ""}))
    assert taken.modules == {"s001": ONE}


def test_a_class_of_one_keeps_its_folders_name(tmp_path):
    assert take(write(tmp_path / "d", {"s001/hw/lda.py": ONE})).modules == {"s001": ONE}


def test_a_folder_round_the_class_or_its_zip(tmp_path):
    assert len(take(write(tmp_path / "a", {f"hw/s{n}/lda.py": ONE for n in range(3)})).work) == 3
    assert len(take(write(tmp_path / "b", {"d.zip": downloads.canvas(ONE, TWO)})).work) == 2


def test_a_stray_stub_does_not_turn_the_class_into_one_student(tmp_path):
    taken = take(write(tmp_path / "d", {"lda.py": STUB, "s1.py": ONE, "s2/lda.py": TWO}))
    assert taken.modules == {"s1": ONE, "s2": TWO}
    assert "holds no answers" in taken.problems["lda.py"]


def test_the_output_folder_and_roster_are_passed_over_and_other_files_listed(tmp_path):
    files = {"s1.py": ONE, "out/index.html": "", "r.csv": "id\ns1\n", "s2.docx": "", "s3": {}}
    path = write(tmp_path / "d", files)
    taken = take(path, path / "r.csv", ignore=[path / "out"])
    assert (list(taken.work), taken.missing) == (["s1"], ["s3"])
    assert set(taken.problems) == {"s2.docx", "s3"}


def test_ids_are_changed_only_where_needed_and_always_alike(tmp_path):
    kept = ["007", "Zoë O'Neil", "=1+1", "ann"]
    names = [*kept, "Ann", "a:b", "a?b", "con", "dot.", "x" * 200, "<b>"]
    taken = take(write(tmp_path / "a.zip", {f"{name}/lda.py": code(name) for name in names}))
    ids = {name: who for name in names for who, text in taken.modules.items() if text == code(name)}
    assert [name for name in names if ids[name] == name] == kept
    assert len({student.casefold() for student in ids.values()}) == len(names)
    assert not any(set(student) & set(":?<>") or len(student) > 130 for student in ids.values())
    later = take(write(tmp_path / "b.zip", {"a?b/lda.py": ONE, "new/lda.py": TWO}))
    assert list(later.work) == [ids["a?b"], "new"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.ipynb", notebook("print(1)")),
        ("Untitled.ipynb", notebook()),
        ("notes.py", ""),
        ("handout.py", STUB),
        ("check.py", "x"),
    ],
)
def test_a_file_without_answers_beside_the_folders_is_nobodys(tmp_path, name, content):
    taken = take(write(tmp_path / "d", {"s1/lda.py": ONE, "s2/lda.py": TWO, name: content}))
    assert (list(taken.submissions), list(taken.problems)) == (["s1", "s2"], [name])


def test_a_student_who_answered_nothing_is_still_a_student(tmp_path):
    loose = write(tmp_path / "a", {"s1.py": ONE, "s2.py": STUB, "rename.py": "import os"})
    assert list(take(loose).work) == ["s1", "s2"]
    mixed = write(tmp_path / "b", {"s1/lda.py": ONE, "s2.py": STUB})
    assert list(take(mixed, write(tmp_path / "r.csv", "id\ns1\ns2\n")).work) == ["s1", "s2"]


@pytest.mark.parametrize(
    "names",
    [
        {"team_1_5101_90001_lda.py": "5101"},
        {"team_1_5101_90001_lda.py": "5101", "team_2_LATE_5102_90002_lda.py": "5102"},
        {"team_101_5101_90001_lda.py": "5101", "team_102_5102_90002_lda.py": "5102"},
        {"stats_2026_5101_90001_lda.py": "5101", "red_5102_90002_lda.py": "5102"},
        {"7_1_5101_90001_2_lda.py": "5101", "one_5102_90002_20261234_lda.py": "5102"},
        {"one_5101_90001_1_lda.py": "5101"},
    ],
)
def test_a_number_in_a_canvas_groups_or_files_name_is_not_the_user(tmp_path, names):
    taken = take(write(tmp_path / "d.zip", {name: code(user) for name, user in names.items()}))
    assert taken.modules == {user: code(user) for user in names.values()}
    assert {each.identity.platform["canvas"] for each in taken.submissions.values()} == {
        *names.values()
    }


def test_brightspace_with_a_student_number_and_no_space_before_the_date(tmp_path):
    files = {
        "10001-55555 - N0000001 - Ann Aa- 9 January 2026 935 - lda.py": code("old"),
        "10001-55555 - N0000001 - Ann Aa- 12 January 2026 1035 - lda.py": ONE,
        "10002-55555 - N0000002 - Bo Bb-Cc - 12 January 2026 1035 - lda 2025 1200.py": TWO,
    }
    taken = take(write(tmp_path / "d", files), write(tmp_path / "r.csv", "id\nN0000001\nN0000002"))
    assert (taken.modules, taken.problems) == ({"10001": ONE, "10002": TWO}, {})
    assert taken.submissions["10002"].identity.name == "Bo Bb-Cc"


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("30 sep 2026 1035", "1 okt 2026 900"),
        ("31 juil. 2026 10h35", "1 août 2026 9h00"),
        ("31 de dic de 2026 1035", "1 de ene de 2027 900"),
        ("2026-09-30 1035", "2026-10-01 0900"),
    ],
)
def test_brightspace_attempts_are_ordered_in_other_languages(tmp_path, older, newer):
    files = {f"1-9 - Ann - {older}/lda.py": ONE, f"1-9 - Ann - {newer}/lda.py": TWO}
    assert take(write(tmp_path / "d", files)).modules == {"1": TWO}


def test_brightspace_attempts_that_cannot_be_ordered_wait(tmp_path):
    dates = [("1", "30 sep"), ("1", "1 xyz"), ("2", "1 xyz")]
    taken = take(write(tmp_path / "d", {f"{n}-9 - A - {d} 2026 900/lda.py": ONE for n, d in dates}))
    assert list(taken.work) == ["2"]
    assert "which attempt is the latest" in taken.refused["1"]


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Monday, January 5, 2026, 1:05 PM", datetime(2026, 1, 5, 13, 5)),
        ("mar. 6 janv. 2026, 00:30", datetime(2026, 1, 6, 0, 30)),
        ("martes, 6 de enero de 2026, 12:30 a. m.", datetime(2026, 1, 6, 0, 30)),
        ("Dienstag, 3. März 2026, 13:05", datetime(2026, 3, 3, 13, 5)),
        ("2026年 01月 5日(月曜日) 13:05", datetime(2026, 1, 5, 13, 5)),
        ("понедельник, 5 января 2026, 13:05", datetime(2026, 1, 5, 13, 5)),
        ("Δευτέρα, 4 Μαΐου 2026, 13:05", datetime(2026, 5, 4, 13, 5)),
        ("dilluns, 6 d’abril de 2026, 13:05", datetime(2026, 4, 6, 13, 5)),
        ("05/01/2026 13:05", None),
        ("30 February 2026, 13:05", None),
        ("-", None),
    ],
)
def test_a_time_is_read_only_where_it_is_certain(text, time):
    assert read_time(text) == time


def test_each_language_has_twelve_months_whose_full_names_are_read():
    for language, names in MONTH_NAMES.items():
        times = [read_time(f"1 {forms.split('/')[0]} 2026, 13:05") for forms in names.split()]
        assert [time and time.month for time in times] == list(range(1, 13)), language
