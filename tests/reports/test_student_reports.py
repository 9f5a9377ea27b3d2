"""The terminal's text and the student's page, from results built by hand."""

import math
import re
from base64 import b64encode
from html import unescape
from html.parser import HTMLParser
from typing import get_args
from xml.etree import ElementTree

import click
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.reports import wording
from grader.reports.handout import handout_page
from grader.reports.highlight import highlighted
from grader.reports.html import student_page
from grader.reports.listing import listings
from grader.reports.plots import fit_figures
from grader.reports.task import task_text
from grader.reports.terminal import render_text
from grader.result import Adjustment, Example, Mark, Note, Plot, Result, Status, Verdict
from grader.text import printable

quick = settings(max_examples=150)

PLOT = Plot(
    "x",
    "y",
    x=(0, 1, 2, 3),
    y=(1, 4, 4, 7),
    fitted=(1.3, 3.1, 4.9, 6.7),
    curve=((0, 1.3), (3, 6.7)),
    student_fitted=(0, 2, 4, 6),
    student_curve=((0, 0), (3, 6)),
)
WRONG = Result(
    exercise="fit-a-line",
    title="Fit a line",
    student="ada",
    verdict="wrong",
    score=2,
    max_score=3,
    file="ada.py",
    source="import numpy as np\nr2 = r\nprint(r2)\n",
    marks=(Mark("beta0", "right", "1.3", "1.3", 1, 1), Mark("R^2", "wrong", "0.9487", "0.9", 0, 1)),
    notes=(Note("r-not-squared", "That is `r`, not R².", "How are they related?", 2, "r2 = r"),),
    plot=PLOT,
)


def saying(text):
    """A result with `text` in every field that a student or an author controls."""
    return replace(
        WRONG,
        title=text,
        student=text,
        file=text,
        source=text,
        stdout=text,
        stderr=text,
        marks=(Mark(text, "wrong", text, text, 0, 1),),
        notes=(Note("a", text, text, 1, text), Note("b", f"`{text}`", text, 1, text)),
        example=Example(text, text, text),
        adjustments=(Adjustment(text, -1),),
        plot=replace(PLOT, x_label=text, y_label=text),
    )


def plain(result):
    return click.unstyle(render_text(result))


def tags(page):
    found = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, pairs: found.update([tag], (name for name, _ in pairs))
    parser.feed(page)
    return found


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


def test_text_gives_values_then_the_headline_its_line_and_the_next_step():
    assert plain(WRONG).split("\n") == [
        "✗ Fit a line                                    wrong  2 / 3",
        "",
        "  beta0   1.3      ✓",
        "  R^2     0.9487   ✗ expected 0.9",
        "",
        "  That is `r`, not R².",
        "",
        "  ada.py, line 2",
        "    r2 = r",
        "",
        "  How are they related?",
    ]


def test_text_keeps_a_matrix_in_rows():
    mark = Mark("product", "wrong", "[[1 2]\n [3 4]]", "[[1 2]\n [3 5]]", 0, 1)
    text = plain(replace(WRONG, marks=(mark,)))
    assert "    printed   [[1 2]\n               [3 4]]\n    expected  [[1 2]\n" in text


def test_text_finds_the_wrong_value_among_hundreds():
    marks = (WRONG.marks[0],) * 300 + (WRONG.marks[1],)
    text = plain(replace(WRONG, marks=marks))
    assert "0.9487" in text
    assert "300 of 301 values are right" in text
    assert text.count("\n") < 20


@pytest.mark.parametrize("width", [40, 60, 200])
def test_text_fits_the_terminal(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    for text in ("word " * 60, "x" * 300, "1.25"):
        lines = plain(replace(saying(text), verdict="format", sandboxed=False)).split("\n")
        assert max(map(len, lines)) <= min(width, 80)


def test_text_cannot_drive_the_terminal():
    text = plain(saying("\x1b]0;title\x07\x1b[2J\r\u202e\x9b\udc80"))
    assert text.replace("\n", "").isprintable()
    assert r"\x1b[2J" in text


@pytest.mark.parametrize("render", [plain, lambda result: student_page([result])])
class TestBoth:
    def test_every_verdict_and_status_is_told_in_words(self, render):
        for verdict in get_args(Verdict):
            unscored = replace(WRONG, verdict=verdict, score=None)
            assert wording.VERDICTS[verdict][1] in render(unscored)
        for status in get_args(Status):
            marks = (Mark("m", status, "1", None, 1, 1),)
            assert " ".join(wording.STATUSES[status]).strip() in render(replace(WRONG, marks=marks))

    def test_a_choice_that_a_release_cannot_judge_is_not_called_right(self, render):
        shown = render(replace(WRONG, marks=(Mark("m", "unchecked", "A", None, 0, 1),)))
        assert "not checked here" in shown and "right on this data" not in shown
        assert "0 / 1" not in shown

    def test_a_script_that_waits_only_for_its_choice_is_right_so_far(self, render):
        marks = Mark("b", "right", "2", None, 2, 2), Mark("m", "unchecked", "A", None, 0, 1)
        shown = render(replace(WRONG, verdict="review", score=None, diagnoses=(), marks=marks))
        assert "right so far" in shown and "2 / 3 so far" in shown

    def test_no_score_is_not_zero(self, render):
        assert "– / 3" in render(replace(WRONG, verdict="review", score=None))

    def test_the_sandbox_being_off_is_said(self, render):
        assert "sandbox was off" in render(replace(WRONG, sandboxed=False))
        assert "sandbox" not in render(WRONG)

    def test_the_example_and_adjustments_are_shown(self, render):
        late = (Adjustment("Late by a day", -0.25),)
        shown = render(replace(WRONG, example=Example("x = [5]", "77", "88"), adjustments=late))
        for part in ("not scored", "x = [5]", "77", "88", "Late by a day", "−0.25"):
            assert part in shown


def test_page_keeps_text_as_text():
    page = student_page([saying("</title></pre></svg>\"'><script src=x onload=y>\0\udc80")] * 2)
    assert tags(page) == tags(student_page([saying("harmless")] * 2))
    assert r"\x00\udc80" in page


def test_page_needs_no_other_file():
    page = student_page([WRONG])
    assert not tags(page) & {"script", "img", "src"}
    assert not re.search(r"https?:|url\(|@import", page)


def faulty(page):
    lines = re.findall(r'<li class="faulty">(.*)</li>', page)
    return [unescape(re.sub("<[^>]*>", "", line)) for line in lines]


def test_page_marks_the_faulty_line():
    assert faulty(student_page([WRONG])) == ["r2 = r"]


@pytest.mark.parametrize(("first", "tag"), [(None, "<details open>"), (1, "<details>")])
def test_page_unfolds_notes_with_a_line_if_the_headline_has_none(first, tag):
    notes = Note("", "It is wrong.", line=first), Note("", "Here, perhaps.", line=2)
    assert f"{tag}<summary>1 more to look at" in student_page([replace(WRONG, notes=notes)])


NOTEBOOK = replace(
    WRONG,
    file="fit.ipynb",
    source="# Cell 2\na = '''\n\n# Cell 4\n\nimport b\nc = 3\n",
    cells=((2, 2), (4, 5)),
    notes=(Note("", "First.", line=2, cell=4), Note("", "Second.", line=1, cell=2)),
)


def test_a_position_in_a_notebook_names_its_cell():
    shown, page = click.unstyle(render_text(NOTEBOOK)), student_page([NOTEBOOK])
    assert "fit.ipynb, cell 4, line 2" in shown
    assert "Cell 2, line 1: Second." in shown
    assert "fit.ipynb, cell 4, line 2" in page


def test_page_lists_a_notebook_by_cell():
    page = student_page([NOTEBOOK])
    assert re.findall(r'class="cell">(.*?)<', page) == ["Cell 2", "Cell 4"]
    assert [part.count("<li") for part in re.findall("(?s)<ol.*?</ol>", page)] == [1, 3]
    assert faulty(page) == ["a = '''", "import b"]
    assert '<span class="py-keyword">import' in page  # the open string ends with its cell


def test_page_lists_an_export_by_its_own_lines():
    export = replace(NOTEBOOK, cells=((0, 2), (0, 5)), notes=(Note("", "First.", line=7),))
    page = student_page([export])
    assert 'class="cell"' not in page
    assert faulty(page) == ["c = 3"]


def test_figures_are_embedded_only_as_images():
    drawn = replace(WRONG, figures=(b'"><script>alert(1)</script>', b"\x89PNG"))
    page = student_page([drawn])
    assert re.findall(r'<img[^>]* src="data:image/png;base64,([\w+/=]+)"', page) == [
        b64encode(figure).decode() for figure in drawn.figures
    ]
    assert "script" not in tags(page)
    assert "drew 2 figures" in click.unstyle(render_text(drawn))


def test_page_totals_several_exercises_once_each_has_a_score():
    assert "4 / 6" in student_page([WRONG, WRONG])
    page = student_page([WRONG, WRONG, replace(WRONG, verdict="review", score=None)])
    assert "– / 9" in page
    assert "no total until every exercise has a score" in page


@quick
@given(
    st.lists(st.sampled_from([*"'\"\\#\n\t\f {}<&fx1é", '"""', "'''", "def ", "\n"])).map("".join)
)
@example("x = 1\n" * 5000)
@example("x = [" + "1.5, " * 9000 + "]\ny = 2")
def test_highlighting_keeps_every_character_on_its_line(source):
    lines = highlighted(source)
    assert all(line.count("<span") == line.count("</span>") for line in lines)
    shown = [unescape(re.sub("<[^>]*>", "", line)) for line in lines]
    assert shown == printable(source.removesuffix("\n")).split("\n")


def test_highlighting_follows_a_string_over_lines_whatever_the_line_ends():
    lines = highlighted('\ufeffs = """a\r\nimport b\r"""  # it\'s\nimport c')
    assert lines[1] == '<span class="py-string">import b</span>'
    assert lines[3].startswith('<span class="py-keyword">import</span>')


def test_handout_has_the_task_and_the_data_but_no_answer(fit_a_line):
    exercise = replace(fit_a_line, solution="SECRET", hints=("SECRET",), choices={"a": "$x^2$ <b>"})
    page = handout_page(exercise)
    assert "SECRET" not in page
    assert "</math> &lt;b&gt;</dd>" in page
    assert "R^2: 0.9" in page
    assert page.count("<li>") >= len(exercise.starter.splitlines())
    assert re.findall(r'<path class="(data|right)', page) == ["data"]


@pytest.mark.parametrize(
    ("packages", "rule"),
    [
        (None, None),
        ((), "only Python's standard library and numpy."),
        (("scipy", "numpy"), "only Python's standard library, numpy and scipy."),
    ],
)
def test_the_task_says_which_libraries_may_be_used(fit_a_line, packages, rule):
    exercise = replace(fit_a_line, packages=packages)
    for text in unescape(handout_page(exercise)), task_text(exercise):
        plain = " ".join(re.sub("</?code>|`", "", text).split())
        assert rule in plain if rule else "standard library" not in plain


def drawn(figure, style):
    paths = ElementTree.fromstring(figure.svg).iter("path")
    return next(path.get("d") for path in paths if path.get("class").startswith(style))


def test_plot_puts_a_line_through_the_points_that_lie_on_it():
    fits, _ = fit_figures(replace(PLOT, student_curve=((0, 1), (3, 7))))
    first, *_, last = re.findall(r"M([\d. ]+)", drawn(fits, "data"))
    assert drawn(fits, "yours") == f"M{first}L{last}"
    assert not fits.remark


def test_plot_keeps_its_scale_when_the_fit_is_absurd():
    sane, _ = fit_figures(replace(PLOT, student_curve=(), student_fitted=()))
    wild, _ = fit_figures(replace(PLOT, student_curve=((0, 1e200), (3, math.nan))))
    assert drawn(wild, "data") == drawn(sane, "data")
    assert wild.remark == "Your fit is off the scale."


def test_plot_of_many_points_is_small_and_keeps_the_outlier():
    x = tuple(i / 10_000 for i in range(10_000))
    y = tuple(50.0 if i == 4321 else math.sin(i) for i in range(10_000))
    (figure,) = fit_figures(Plot("x", "y", x, y, (), ()))
    assert len(figure.svg) < 30_000
    assert min(map(float, re.findall(r" ([\d.]+)h0", drawn(figure, "data")))) < 20


@quick
@given(st.lists(st.tuples(*[st.floats()] * 4), max_size=5), st.booleans())
def test_plot_is_well_formed_for_any_numbers(rows, curved):
    x, y, right, yours = zip(*rows, strict=True) if rows else [()] * 4
    curves = [tuple(zip(x, fit, strict=True)) if curved else () for fit in (right, yours)]
    for figure in fit_figures(Plot("x", "y", x, y, right, curves[0], yours, curves[1])):
        ElementTree.fromstring(figure.svg)
        assert not re.search(r"nan|inf", figure.svg)
        assert len(figure.svg) < 5000


def test_a_choice_that_only_waits_is_not_marked_as_a_faulty_line():
    marks = (Mark("m", "unchecked", "A", None, 0, 1),)
    assert any(listing.faulty for listing in listings(WRONG))
    waiting = replace(WRONG, verdict="review", score=None, diagnoses=(), marks=marks)
    assert not any(listing.faulty for listing in listings(waiting))
