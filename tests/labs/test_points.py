import pytest

from tests.plots.samples import CLASS_SIZE, SIX, course_sample, picture
from tutor.labs.lab import Pointer
from tutor.labs.registry import make_lab


def lab_with(*points):
    lab = make_lab("points", None, {}, 0)
    for x, y in points:
        lab.command(f"add {x} {y}")
    return lab


def press(lab, keys):
    for key in keys.split():
        assert lab.press(key)


def test_the_panel_agrees_with_r():
    values = [reading.value for reading in lab_with(*zip(SIX.x, SIX.y, strict=True)).readings()]
    assert values == ["6", "81.05", "0.9644", "127.29", "0.897", "0.804", "4.05"]
    schools = make_lab("points", course_sample("caschools.csv", CLASS_SIZE), {}, 0).fit
    assert (schools.b, schools.r, schools.t) == pytest.approx((-2.279808, -0.2263627, -4.75132), rel=1e-5)


@pytest.mark.parametrize(
    ("points", "undefined", "why"),
    [
        ([], "a b SSE r R² t", "no points"),
        ([(1, 1)], "a b SSE r R² t", "one point"),
        ([(0.1, 1), (0.1, 2), (0.1, 7)], "a b SSE r R² t", "stacked"),
        ([(1, 1), (2, 3)], "t", "no degrees of freedom"),
        ([(0.1, 0.3), (0.2, 0.6), (0.7, 2.1)], "t", "exactly on the line"),
        ([(1, 0.1), (2, 0.1), (4, 0.1)], "r R² t", "nothing to explain"),
    ],
)
def test_what_is_undefined_is_said_with_its_reason(points, undefined, why):
    lab = lab_with(*points)
    assert [
        item.label.strip("`") for item in lab.readings() if item.value == "undefined"
    ] == undefined.split()
    assert why in lab.command("fit")


def test_a_slope_that_is_really_zero_is_shown_as_zero():
    lab = lab_with((0.1, 0.7), (0.2, 0.3), (0.3, 0.7))
    assert (lab.fit.b, lab.fit.r, lab.fit.t) == (0, 0, 0)


def test_the_keyboard_adds_carries_and_removes():
    lab = lab_with()
    press(lab, "space shift+right up space")
    assert lab.points.T.tolist() == [[5, 5], [6, 6]]
    press(lab, "space up up right space")
    assert lab.points.T.ravel() == pytest.approx([5, 5, 6.2, 8])
    press(lab, "tab x")
    assert lab.points.T.ravel() == pytest.approx([6.2, 8])
    press(lab, "u u")
    assert lab.points.T.tolist() == [[5, 5], [6, 6]]


def test_tab_reaches_every_point_even_two_in_one_cell():
    lab, seen = lab_with((5, 5), (1, 2), (5.01, 5.01), (5, 9)), set()
    for _ in range(4):
        press(lab, "tab")
        seen.add(lab.cursor)
    assert len(seen) == 4


def test_carrying_a_point_up_leaves_its_x_alone():
    lab = lab_with((5.037, 5.111))
    press(lab, "tab space up")
    assert lab.points.ravel() == pytest.approx([5.037, 6])


def test_a_click_without_a_drag_changes_nothing():
    lab = make_lab("points", SIX, {}, 0)
    for gesture in ("press", "drag", "release"):
        lab.point(Pointer(gesture, 0, 56, 135))
    assert lab.command("undo") == "There is nothing to undo."


def test_the_cursor_never_hides_a_point():
    text = "".join(picture(lab_with((5, 5)).plots()[0], 55, 14))
    assert "◉" in text and "┼" not in text


def test_clear_and_reset_can_be_undone():
    lab = make_lab("points", SIX, {}, 0)
    lab.command("move 1 40 100"), lab.command("reset"), lab.command("clear")
    lab.command("undo")
    assert lab.points[:, 0].tolist() == [43, 128] == [SIX.x[0], SIX.y[0]]
    lab.command("undo")
    assert lab.points[:, 0].tolist() == [40, 100]


@pytest.mark.parametrize("line", ["add 3 -4", "ADD 3, −4", "add (3, -4)", " add  3.0\t-4e0 ", "add 3 , -4"])
def test_a_point_can_be_typed_as_people_write_it(line):
    assert lab_with().command(line).startswith("Added (3, −4).")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("add 3,4", "add X Y"),
        ("add 1,5 2", "not a number"),
        ("remove 9", "from 1 to 1"),
        ("ad 1 2", "mean add?"),
    ],
)
def test_a_typing_mistake_is_explained_and_changes_nothing(line, advice):
    lab = lab_with((1, 1))
    assert advice in lab.command(line) and lab.n == 1


def test_an_author_can_start_empty_on_chosen_axes():
    lab = make_lab("points", SIX, {"start": "empty", "x": "-5 to 5"}, 0)
    assert lab.n == 0 and lab.plots()[0].x[1:3] == (-5, 5)
