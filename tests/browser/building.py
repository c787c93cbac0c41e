"""What a builder does with a phone and a cube."""

from playwright.sync_api import expect

from puzzlebus.colours import CLASSIC, NAMES
from tests.browser.visiting import button, press
from tests.walls import grip_for, simulate

LETTER_OF = {name: letter for letter, name in NAMES.items()}


def wait_for_a_cube(page):
    """Until one is shown and may be begun. Its button is enabled before there is any."""
    expect(page.locator("#next:visible")).to_be_enabled()


class Child:
    """Has a phone, and a cube in `magiccube`. Knows only what the screen shows."""

    def __init__(self, page):
        self.page, self.moves = page, ""

    def pick_up(self, cube=""):
        wait_for_a_cube(self.page)
        front, up = self.page.locator("#instruction strong").all_inner_texts()
        self.moves = grip_for(LETTER_OF[front], LETTER_OF[up], cube)

    def shown(self, picture):
        """The front of a drawn cube."""
        fills = picture.locator("polygon").evaluate_all(
            "all => all.map((p) => p.getAttribute('fill'))"
        )
        return "".join(next(c for c in CLASSIC if CLASSIC[c] == fill) for fill in fills[:9])

    def turn(self, slip_at=None):
        """Steps through every turn, and compares the cube with the screen after each."""
        for number in range(1, self.page.locator("#strip li").count() - 1):
            press(self.page, "Next →")
            turn = self.page.locator("#strip [aria-current]").inner_text().strip()
            self.moves += (
                f" {turn[0] if turn[1:] else turn + '2'}" if number == slip_at else f" {turn}"
            )
            if not slip_at:
                assert (
                    self.shown(self.page.locator("#pictures svg").last) == simulate(self.moves)["F"]
                )
        if button(self.page, "Next →").is_visible():
            press(self.page, "Next →")

    def copy_face(self):
        words = self.page.locator("#how").inner_text().split()
        front, up = (LETTER_OF[word] for word in words if word in LETTER_OF)
        face = simulate(grip_for(front, up, self.moves))["F"]
        for colour in face[:4] + face[5:]:
            press(self.page, NAMES[colour])
        with self.page.expect_response("**/mend"):
            press(self.page, "That is it")
        expect(button(self.page, "Looking…")).to_be_hidden()

    def mend(self, trusts=True):
        """Returns how many faces that took."""
        press(self.page, "My cube looks wrong")
        faces = 0
        while self.page.locator("#mending").is_visible():
            if button(self.page, "Yes").is_visible():
                press(self.page, "Yes" if trusts else "No")
            else:
                self.copy_face()
                faces += 1
        self.pick_up(self.moves)
        self.turn()
        return faces

    def place(self):
        """Returns its place, and the faces that it has."""
        heading = self.page.locator("#place").inner_text()
        press(self.page, "Placed ✓")
        return heading, simulate(self.moves)

    def hurry(self):
        """Places a cube without following its turns. Returns its place."""
        press(self.page, "The last look")
        return self.place()[0]

    def build(self):
        self.pick_up()
        self.turn()
        return self.place()
