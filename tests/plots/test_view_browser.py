"""The interactive views in Chromium. Expected values come from NumPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.spatial.distance import cdist

import mlr_helpers as mlr
from tests.support.views import ViewReader

POINTS, PENGUINS = mlr.load("eight_points"), mlr.load("penguins").dropna()
MODEL = mlr.fit(POINTS, "y", ["X1", "X2"])
PEER = smf.ols("y ~ X1 + X2", POINTS).fit()
PIXEL_TOLERANCE = 0.15


def render_html(view):
    return view._repr_mimebundle_()["text/html"]


@pytest.fixture(scope="module")
def plane_html():
    return render_html(mlr.rotate_plane(MODEL))


@pytest.fixture(scope="module")
def sliders_html():
    return render_html(mlr.try_coefficients(MODEL))


@pytest.fixture
def open_view(browser):
    """Opens HTML offline, and fails the test on any script error or request."""
    contexts, errors = [], []

    def open_html(html, width=1000, **options):
        viewport = {"width": width, "height": 800}
        contexts.append(context := browser.new_context(viewport=viewport, offline=True, **options))
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("request", lambda request: errors.append(request.url))
        page = context.new_page()
        page.set_content(
            f'<!DOCTYPE html><meta name="viewport" content="width=device-width">{html}'
        )
        return ViewReader(page)

    yield open_html
    for context in contexts:
        context.close()
    assert errors == []


def assert_same_rows(actual, expected):
    """Compare pixels as sets, since the marks are in drawing order."""
    distances = cdist(actual.reshape(len(actual), -1), expected.reshape(len(expected), -1))
    assert len(actual) == len(expected)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 2 * PIXEL_TOLERANCE


def assert_scene_3d(reader, horizontal, fitted, observed):
    """Locate each row by the tick marks of the three axes, and compare with the drawn segments."""
    (_, _, x_unit), (_, _, y_unit), (z, z_pixel, z_unit) = map(reader.read_axis, "xyz")
    # The vertical axis stands at one corner of the floor.
    axes = reader.host.evaluate("host => JSON.parse(host.dataset.view).axes")
    corners = np.array([(x, y) for x in axes[0]["limits"] for y in axes[1]["limits"]])
    corner = min(corners, key=lambda corner: corner @ [x_unit[0], y_unit[0]])
    bases = z_pixel + (np.asarray(horizontal) - corner) @ [x_unit, y_unit]
    expected = [bases + np.outer(heights - z, z_unit) for heights in (fitted, observed)]
    assert_same_rows(reader.read_segments(), np.stack(expected, axis=1))


def assert_residual_plot(reader, residuals):
    segments = reader.read_segments(".residual-plot")
    lengths = np.diff(segments[segments[:, 0, 0].argsort(), :, 1]).ravel()
    expected = np.asarray(residuals) * reader.read_axis("y", ".residual-plot")[2][1]
    assert lengths == pytest.approx(expected, abs=PIXEL_TOLERANCE)


def read_azimuth(reader):
    """Recover the azimuth from the horizontal extent of the x and y axes on the screen."""
    axes = reader.host.evaluate("host => JSON.parse(host.dataset.view).axes")
    x, y = (reader.read_axis("xy"[k])[2][0] * np.ptp(axes[k]["limits"]) for k in range(2))
    return np.degrees(np.arctan2(-x, y))


def type_coefficients(reader, coefficients):
    for box, value in zip(reader.host.get_by_role("spinbutton").all(), coefficients, strict=True):
        box.fill(repr(float(value)))


@pytest.mark.parametrize("offset", [(60, 20), (-240, -110), (460, 40)])
def test_drag_rotates_and_keeps_model_coordinates(open_view, plane_html, offset):
    reader = open_view(plane_html)
    assert_scene_3d(reader, POINTS[["X1", "X2"]], PEER.fittedvalues, POINTS["y"])
    azimuth = read_azimuth(reader)
    reader.drag(offset)
    turn = (read_azimuth(reader) - azimuth + 180) % 360 - 180
    expected = (180 - offset[0] * 160 / reader.scene.bounding_box()["height"]) % 360 - 180
    assert turn == pytest.approx(expected, abs=0.5)
    assert_scene_3d(reader, POINTS[["X1", "X2"]], PEER.fittedvalues, POINTS["y"])


def test_keys_rotate_and_reset_restores(open_view, plane_html):
    reader = open_view(plane_html, reduced_motion="reduce")
    initial, azimuth = reader.read_segments(), read_azimuth(reader)
    for key in ["Tab", "Tab", "Tab", "ArrowLeft", "ArrowLeft", "Shift+ArrowRight", "ArrowDown"]:
        reader.page.keyboard.press(key)
    assert read_azimuth(reader) == pytest.approx(azimuth + 9, abs=0.1)
    assert reader.scene.evaluate("scene => getComputedStyle(scene).outlineStyle") == "solid"
    reader.host.get_by_role("button", name="Reset").click()
    assert reader.read_segments() == pytest.approx(initial)


def test_edge_on_projects_plane_to_line(open_view, plane_html):
    reader = open_view(plane_html, reduced_motion="reduce")
    reader.host.get_by_role("button", name="Edge on").click()
    points = np.concatenate([reader.read_paths(".mesh"), reader.read_segments()[:, 0]])
    length, thickness = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    assert thickness < 1e-3 * length


def test_points_on_far_side_are_drawn_behind_plane(open_view, plane_html):
    reader = open_view(plane_html)
    for offset, sign in [((0, 120), -1), ((0, -300), 1)]:  # from above, then from below
        reader.drag(offset)
        heights = -np.diff(reader.read_segments(".behind")[:, :, 1]).ravel()
        assert np.sign(heights).tolist() == [sign] * (np.sign(PEER.resid) == sign).sum()


def test_sideways_touch_rotates_and_vertical_touch_scrolls(open_view, plane_html):
    html = f'{plane_html}<div style="height: 3000px"></div>'
    reader = open_view(html, width=390, has_touch=True, is_mobile=True)
    azimuth = read_azimuth(reader)
    reader.swipe((-50, 0))
    assert read_azimuth(reader) > azimuth + 15
    assert reader.page.evaluate("scrollY") == 0
    reader.swipe((0, -120))
    reader.page.wait_for_function("scrollY > 50")


def test_sliders_update_plane_residuals_and_rss(open_view, sliders_html):
    reader = open_view(sliders_html)
    assert reader.read_rss() == pytest.approx(PEER.centered_tss)
    sliders = reader.host.get_by_role("slider")
    actions = [
        lambda: reader.drag((40, 0), sliders.nth(1)),
        lambda: sliders.nth(2).press("ArrowLeft"),
        lambda: sliders.nth(0).fill("300"),  # the plane leaves the initial axes
        lambda: type_coefficients(reader, PEER.params),
    ]
    previous = reader.read_coefficients()
    for index, action in enumerate(actions):
        action()
        coefficients = reader.read_coefficients()
        fitted = PEER.model.exog @ coefficients
        residuals = POINTS["y"] - fitted
        assert coefficients != previous
        assert (abs(residuals.mean()) < 1e-3) == (index != 2)  # b0 follows until it is moved
        assert reader.read_rss() == pytest.approx(residuals @ residuals, rel=1e-4)
        assert_scene_3d(reader, POINTS[["X1", "X2"]], fitted, POINTS["y"])
        assert_residual_plot(reader, residuals)
        previous = coefficients
    assert "You have reached it." in reader.host.get_by_role("status").text_content()
    reader.host.get_by_role("button", name="Reset").click()
    assert reader.read_coefficients() == [181.5, 0, 0]


@pytest.mark.parametrize("text", ["", "1e300"])
def test_unusable_typed_value_is_ignored(open_view, sliders_html, text):
    reader = open_view(sliders_html)
    box = reader.host.get_by_role("spinbutton").nth(1)
    box.fill(text)
    box.blur()
    assert (reader.read_coefficients(), reader.read_rss()) == ([181.5, 0, 0], 5442)


def test_curved_surfaces_of_each_level_match_statsmodels(open_view):
    x1, x2 = "flipper_length_mm", "bill_length_mm"
    model = mlr.fit(PENGUINS, "body_mass_g", [x1, x2, (x1, x2), "species"])
    peer = smf.ols(f"body_mass_g ~ {x1} * {x2} + species", PENGUINS).fit()
    reader = open_view(render_html(mlr.rotate_plane(model)))
    assert_scene_3d(reader, PENGUINS[[x1, x2]], peer.fittedvalues, PENGUINS["body_mass_g"])
    assert reader.host.locator(".legend span").all_text_contents() == [
        "Adelie",
        "Chinstrap",
        "Gentoo",
    ]


def test_line_matches_typed_coefficients(open_view):
    reader = open_view(render_html(mlr.try_coefficients(mlr.fit(POINTS, "y", ["X1"]))))
    type_coefficients(reader, [-100, 4])
    (x, x_pixel, x_unit), (y, y_pixel, y_unit) = map(reader.read_axis, "xy")
    curve = reader.read_paths(".curve")
    xs, ys = x + (curve[:, 0] - x_pixel[0]) / x_unit[0], y + (curve[:, 1] - y_pixel[1]) / y_unit[1]
    assert ys == pytest.approx(-100 + 4 * xs, abs=0.02)
    assert_residual_plot(reader, POINTS["y"] + 100 - 4 * POINTS["X1"])


def test_rss_counts_rows_that_are_not_drawn(open_view):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 3)), columns=["t", "x", "y"])
    data["t"] = 1.7e9 + 1000 * data["t"]  # the intercept and this slope cancel to six digits
    reader = open_view(render_html(mlr.try_coefficients(mlr.fit(data, "y", ["t", "x"]))))
    type_coefficients(reader, [-1.7e6, 0.001, 2])
    residuals = data["y"] - 0.001 * (data["t"] - 1.7e9) - 2 * data["x"]
    assert len(reader.read_segments()) <= 800
    assert reader.read_rss() == pytest.approx(residuals @ residuals, rel=1e-5)


def test_exact_fit_is_reported(open_view):
    model = mlr.fit(POINTS.eval("y = 1 + 2 * X1 - 3 * X2"), "y", ["X1", "X2"])
    reader = open_view(render_html(mlr.try_coefficients(model)))
    type_coefficients(reader, [1, 2, -3])
    assert reader.read_rss() == 0
    assert "exact fit" in reader.host.get_by_role("status").text_content()


def test_repeated_output_gives_independent_views(open_view, sliders_html):
    first = open_view(sliders_html * 2)
    second = ViewReader(first.page, 1)
    initial = first.read_segments()
    second.host.get_by_role("slider").nth(1).fill("3")
    assert second.read_rss() < first.read_rss() == 5442
    assert first.read_segments() == pytest.approx(initial)


def test_labels_stay_text(open_view):
    names = {"X1": "</script><b>", "X2": "$x$ &lt; '\"", "y": "<!--<script>"}
    level = "<img src=x onerror=f()>"
    data = POINTS.assign(group=[level, "b"] * 4).rename(columns=names)
    model = mlr.fit(data, names["y"], [names["X1"], names["X2"], "group"])
    reader = open_view(render_html(mlr.try_coefficients(model)))
    reader.read_segments()
    assert set(reader.scene.locator("text.label").all_text_contents()) == set(names.values())
    assert level in reader.host.locator(".legend").text_content()
    assert reader.host.get_by_role("slider", name=f"b1 ({names['X1']})").is_visible()
    assert [reader.page.locator(tag).count() for tag in ("img", "script")] == [1, 1]


def test_static_image_shows_only_in_print_or_without_scripts(open_view, plane_html):
    assert open_view(plane_html, java_script_enabled=False).host.locator("img").is_visible()
    reader = open_view(plane_html)
    assert (reader.scene.is_visible(), reader.host.locator("img").is_visible()) == (True, False)
    reader.page.emulate_media(media="print")
    assert (reader.scene.is_visible(), reader.host.locator("img").is_visible()) == (False, True)


def test_phone_layout_is_legible_in_dark_theme(open_view, sliders_html):
    reader = open_view(f'<body style="color: #eee; background: #111">{sliders_html}', width=390)
    reader.read_segments()
    texts = reader.host.locator("text").evaluate_all(
        """texts => texts.map(text => {
          const { left, right } = text.getBoundingClientRect();
          return [left, right, parseFloat(getComputedStyle(text).fontSize)];
        })"""
    )
    left, right, font_size = np.transpose(texts)
    assert left.min() >= 0 and right.max() <= 390 and font_size.min() >= 12
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 390
    fill = reader.scene.locator("text.label").first.evaluate("text => getComputedStyle(text).fill")
    assert fill == "rgb(238, 238, 238)"


def test_still_picture_says_how_to_activate_it(open_view, plane_html):
    note = open_view(plane_html, java_script_enabled=False).host.get_by_text("run this cell")
    assert note.is_visible()
    assert not open_view(plane_html).host.get_by_text("run this cell").is_visible()


def test_hint_names_the_arrow_keys_only_while_they_work(open_view, plane_html):
    reader = open_view(plane_html)
    assert reader.host.locator(".hint").inner_text() == "Drag to rotate"
    reader.scene.focus()
    assert reader.host.locator(".hint").inner_text() == "Drag or use arrow keys to rotate"
