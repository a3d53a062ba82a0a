import pytest
from playwright.sync_api import expect

import covguide as cg
from tests.site.pages import CHAPTERS

# Each figure opens on the numbers that its chapter prints.
OPENING = {
    "lesson/deviations/": {"Covariance": "1.50"},
    "lesson/cosine/": {"Angle": "39.2°", "Cosine": "0.775"},
    "lesson/covariance-matrix/": {"Variance along v": "3.30", "Greatest variance": "3.58"},
    "lesson/rank-correlation/": {"Pearson": "0.94", "Spearman": "1.00"},
    "lesson/zero-correlation/": {"r of all points": "0.00"},
    "lesson/simpsons-paradox/": {"A pooled": "35.5%", "B pooled": "74.5%", "Ahead overall": "B"},
    "lesson/gaussian-ellipses/": {"d": "2.448", "Tilt": "45°"},
    "lesson/mahalanobis/": {"Ruler, light": "2.36", "Mahalanobis, light": "5.15"},
}


def live(page):
    figure = page.locator("[data-explore]")
    figure.locator(".live").scroll_into_view_if_needed()
    return figure


def readings(figure):
    names, values = (figure.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(names, values, strict=True))


def centre(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def by_mouse(page, control):
    x, y = centre(control)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 45, y - 45, steps=3)
    page.mouse.up()


def by_touch(page, control):
    x, y = centre(control)
    screen = page.context.new_cdp_session(page)
    for kind, step in (("touchStart", 0), ("touchMove", 20), ("touchMove", 45)):
        finger = {"x": x - step, "y": y - step * (control.get_attribute("type") == "button")}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def by_keyboard(page, control):
    for key in ("ArrowRight", "ArrowRight", "ArrowUp", "ArrowUp"):
        control.press(key)


@pytest.mark.parametrize("path", CHAPTERS)
def test_each_figure_opens_moves_resets_and_prints(visit, path):
    page = visit(path, has_touch=True)
    figure = live(page)
    opening = readings(figure)
    assert OPENING[path].items() <= opening.items()
    for move in (by_mouse, by_touch, by_keyboard):
        move(page, figure.locator(".handle, [type=range]").first)
        assert readings(figure) != opening, move.__name__
        figure.get_by_role("button", name="Reset").click()
        assert readings(figure) == opening
    expect(figure.locator("img:visible")).to_have_count(0)
    page.emulate_media(media="print")
    expect(figure.locator(".live")).to_be_hidden()
    expect(figure.locator("img.only-light")).to_be_visible()


def test_without_javascript_there_is_a_picture_and_no_dead_button(visit, address):
    page = visit("", java_script_enabled=False)
    for path in CHAPTERS:
        page.goto(address + path)
        expect(page.locator("[data-explore] img.only-light")).to_be_visible()
        expect(page.locator("article button:visible")).to_have_count(0)


def test_the_figures_follow_the_colour_scheme(visit):
    page = visit("lesson/deviations/")
    rectangle = live(page).locator(".tinted").first
    light = rectangle.evaluate("mark => getComputedStyle(mark).stroke")
    page.get_by_title("Switch to dark mode").click()
    expect(rectangle).not_to_have_css("stroke", light)


def test_a_moved_student_gives_what_covguide_gives(visit):
    figure = live(visit("lesson/deviations/"))
    for _ in range(6):
        figure.locator(".handle").first.press("ArrowUp")
    figure.get_by_label("Count in minutes").check()
    expected = cg.covariance([60, 120, 180, 240, 300], [5, 4, 5, 4, 5])
    assert readings(figure)["Covariance"] == f"{expected:.2f}"


@pytest.mark.parametrize(
    ("path", "control", "value", "name", "reading"),
    [
        ("lesson/cosine/", "Centre the columns", False, "Cosine", "0.960"),
        ("lesson/covariance-matrix/", "Direction", "36", "Variance along v", "3.58"),
        ("lesson/rank-correlation/", "Power of x", "1", "Pearson", "1.00"),
        ("lesson/simpsons-paradox/", "Easy cases on A", "55", "Ahead overall", "A"),
        ("lesson/gaussian-ellipses/", "Correlation", "-0.8", "Tilt", "−45°"),
    ],
)
def test_each_control_makes_its_point(visit, path, control, value, name, reading):
    figure = live(visit(path))
    element = figure.get_by_label(control, exact=True)
    element.uncheck() if value is False else element.fill(value)
    assert readings(figure)[name] == reading


def test_r_changes_sign_as_the_window_slides_and_stays_zero_overall(visit):
    figure = live(visit("lesson/zero-correlation/"))
    left = readings(figure)["r in the window"]
    figure.get_by_label("Centre").fill("0.5")
    assert left == "−" + readings(figure)["r in the window"]
    for shape in range(4):
        figure.get_by_label("Shape").select_option(index=shape)
        assert readings(figure)["r of all points"] == "0.00"


def test_whitening_turns_the_ruler_length_into_the_mahalanobis_distance(visit):
    figure = live(visit("lesson/mahalanobis/"))
    expect(figure).to_contain_text("light 2.36")
    figure.get_by_label("Whiten").fill("1")
    expect(figure).to_contain_text("light 5.15")
