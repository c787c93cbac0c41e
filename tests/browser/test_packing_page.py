from playwright.sync_api import expect


def test_a_solution_is_revealed_piece_by_piece_and_turned(page):
    page.goto("/packing")
    expect(page.locator("#volumes")).to_have_text(
        "The pieces have 18 cubes, and the board has 18 cells."
    )
    page.get_by_role("button", name="Solve", exact=True).click()
    expect(page.get_by_text("Piece 0 of 4")).to_be_visible()
    page.get_by_role("button", name="Next").click()
    assert len(set(page.locator(".layer span").all_inner_texts()) - {""}) == 1
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text("Piece 4 of 4")).to_be_visible()
    before = page.locator("#model").inner_html()
    page.locator("#model").press("ArrowLeft")
    assert page.locator("#model").inner_html() != before


def test_seen_from_above_the_model_is_the_drawing(page):
    """Columns run right, rows down, and layers towards the eye. Anything else is a mirror image."""
    page.goto("/packing")
    axes = page.evaluate(
        """async () => {
          const { project } = await import("/static/packing/voxels.js");
          const above = (axis) => project(axis, { yaw: 0, pitch: Math.PI / 2 }).map(Math.round);
          return [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(above);
        }"""
    )
    assert axes == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_a_drawn_footprint_gets_invented_puzzles_and_cards(page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto("/packing")
    page.get_by_role("button", name="Row 3, column 2").click()
    page.get_by_role("button", name="Solve", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("18 cubes, but the board has 20 cells")
    page.get_by_label("One solution only").check()
    page.get_by_role("button", name="Invent").click()
    expect(page.locator("#puzzles button")).to_have_count(5)
    assert page.request.get(page.locator("#cards").get_attribute("href")).body()[:4] == b"%PDF"
    page.locator("#puzzles button").first.click()
    page.get_by_role("button", name="Count solutions").click()
    expect(page.locator("#count")).to_have_text("1 solution.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
