"""A whole class on one wall, second by second, against the server's own rules."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from puzzlebus import shares
from puzzlebus.messages.walls import Handover, Joining
from puzzlebus.runtime.problems import Conflict
from puzzlebus_gateway.kept import dealing, pace
from puzzlebus_gateway.kept.progress import Progress, builder_of, place_of
from tests.effort import IS_THOROUGH

START, TICK, LONG_SILENCE = 1_800_000_000, 5, 180


class Room:
    def __init__(self, rng, columns, rows, builders):
        cubes = [
            {"row": row + 1, "column": column + 1, "moves": " ".join("R" * rng.randrange(8))}
            for row in range(rows)
            for column in range(columns)
        ]
        wall = shares.shared_out({"columns": columns, "rows": rows, "cubes": cubes}, builders)
        self.rng, self.progress, self.now = rng, Progress(wall), START
        self.sheets = {
            b: [place_of(c) for c in wall["cubes"] if c["builder"] == b]
            for b in range(1, builders + 1)
        }
        self.people, self.stepped_at, self.heard_at = [], {}, {}
        self.made, self.happened = Counter(), Counter()

    def ask(self, wished, by_organiser=False):
        """As `LiveWall` does."""
        while change := wished(self.progress):
            self.progress.apply(change._replace(at=self.now, by_organiser=by_organiser))
            self.happened[change.type] += 1

    def place(self, place, by_organiser=False):
        self.ask(lambda progress: progress.placing(*place, True), by_organiser)

    def join(self, phone, builder=None, if_free=False):
        wish = Joining(phone=phone, builder=builder, if_free=if_free)
        self.ask(lambda progress: dealing.joining(progress, wish, self.now, self.stepped_at))
        self.heard_at[self.progress.builder_with(phone)] = self.now
        return self.progress.builder_with(phone)

    def mark(self, builder, state):
        self.ask(lambda progress: dealing.marking(progress, builder, state, True), True)


class Builder:
    """`in_hand` is the cube that they are turning, until `ready_at`."""

    def __init__(self, room, number, seconds_a_turn):
        self.room, self.number, self.seconds_a_turn = room, number, seconds_a_turn
        self.in_hand, self.ready_at = None, 0

    def begin(self, place):
        self.room.made[place] += 1
        work = self.room.progress.work([place])
        self.in_hand, self.ready_at = place, self.room.now + self.seconds_a_turn * work

    def stop(self, places):
        """A cube that is half turned goes to its new builder."""
        if self.in_hand in places:
            self.room.made[self.in_hand] -= 1
            self.in_hand = None


class OnPaper(Builder):
    """Hears nothing from the server. The organiser ticks off what they place."""

    def __init__(self, room, number, seconds_a_turn):
        super().__init__(room, number, seconds_a_turn)
        self.to_do = list(room.sheets[number])
        if room.rng.random() < 0.5:
            room.join(f"glance-{number}", number)  # They opened the sheet's link, once.
        else:
            room.mark(number, "paper")

    def stop(self, places):
        super().stop(places)
        self.to_do = [place for place in self.to_do if place not in places]

    def act(self):
        if self.in_hand and self.room.now >= self.ready_at:
            self.room.place(self.in_hand, by_organiser=True)
            self.in_hand = None
        if not self.in_hand and self.to_do:
            self.begin(self.to_do.pop(0))


class OnAPhone(Builder):
    """Does as the page does: begins only what the server last said that it holds."""

    def __init__(self, room, number, seconds_a_turn, comes_at=0):
        super().__init__(room, number, seconds_a_turn)
        self.phone, self.held, self.unsent = f"phone-{len(room.people)}", [], []
        self.offline_until, self.has_joined, self.has_left = START + comes_at, False, False

    def stop(self, places):
        super().stop(places)
        self.held = [place for place in self.held if place not in places]

    def act(self):
        room, chance = self.room, self.room.rng.random()
        if self.in_hand and room.now >= self.ready_at:
            self.unsent.append(self.in_hand)
            self.held.remove(self.in_hand)
            self.in_hand = None
        if chance < 0.01:
            self.offline_until = max(self.offline_until, room.now + room.rng.randrange(400))
        if room.now >= self.offline_until:
            self.talk(changes_device=chance > 0.995, skips=0.5 < chance < 0.6)
        if not self.in_hand and self.held:
            self.begin(self.held[0])

    def talk(self, changes_device, skips):
        room = self.room
        while self.unsent:
            room.place(self.unsent.pop(0))
        if not self.has_joined:
            self.has_joined = True
            with suppress(Conflict):  # A latecomer has the number, so they ask for other cubes.
                room.join(self.phone, self.number, if_free=True)
        if changes_device and (builder := room.progress.builder_with(self.phone)):
            self.phone += "-again"
            room.join(self.phone, builder)
            room.happened["new device"] += 1
        with suppress(Conflict):
            room.join(self.phone)
        if not (builder := room.progress.builder_with(self.phone)):
            return
        left = room.progress.left().get(builder)
        showing = self.in_hand or (room.rng.choice(left) if left and skips else None)
        room.ask(lambda progress: dealing.holding(progress, self.phone, showing))
        self.held = sorted(room.progress.shares[builder].held, key=lambda p: (p != showing, p))
        room.heard_at[builder] = room.now
        if self.in_hand:
            room.stepped_at[builder] = room.now


class Organiser:
    """Heeds the page's warnings: whoever might not hear of a change is told in person."""

    def __init__(self, room, absent):
        self.room, self.absent = room, absent

    def act(self):
        room, left = self.room, self.room.progress.left()
        if room.rng.random() < 0.02 and left:
            places = room.rng.choice(list(left.values()))
            self.move(room.rng.sample(places, min(len(places), 3)))
        if room.rng.random() < 0.002 and room.progress.placed:
            self.take_out(room.rng.choice(list(room.progress.placed)))
        for builder in left:
            share = room.progress.shares[builder]
            has_gone_home = any(
                getattr(each, "has_left", False) and each.phone == share.phone
                for each in room.people
            )
            is_silent = room.now - room.heard_at.get(builder, START) > LONG_SILENCE
            if is_silent and (has_gone_home or (builder in self.absent and share.state == "open")):
                room.mark(builder, "free")
                room.happened["freed"] += 1

    def move(self, places):
        room = self.room
        unsent = [place for each in room.people for place in getattr(each, "unsent", ())]
        to = room.rng.choice(room.progress.builders_in("phone") or [0])
        on_paper = [each.number for each in room.people if isinstance(each, OnPaper)]
        if not to or to in on_paper or builder_of(room.progress.cube(*places[0])) == to:
            return
        wish = Handover(builder=to, cubes=places)
        try:
            room.ask(lambda progress: dealing.handing_over(progress, wish), True)
            told = [each for each in room.people if isinstance(each, OnPaper)]
        except Conflict:
            room.happened["warned"] += 1
            if room.rng.random() < 0.5 or set(places) & set(unsent):
                return
            wish = wish.model_copy(update={"insist": True})
            room.ask(lambda progress: dealing.handing_over(progress, wish), True)
            told = room.people
        for each in told:
            each.stop(places)

    def take_out(self, place):
        room = self.room
        room.ask(lambda progress: progress.placing(*place, False), True)
        room.made[place] -= 1
        for each in room.people:
            if isinstance(each, OnPaper) and each.number == builder_of(room.progress.cube(*place)):
                each.to_do.append(place)


def lesson(seed):
    rng = random.Random(seed)
    builders = rng.randrange(3, 8)
    room, absent = Room(rng, rng.randrange(6, 11), rng.randrange(4, 8), builders), []
    room.people.append(OnAPhone(room, 1, 4))
    for number in range(2, builders + 1):
        kind = rng.choice([OnAPhone, OnAPhone, OnAPhone, OnPaper, None])
        if kind:
            room.people.append(kind(room, number, rng.choice([2, 4, 15])))
        else:
            absent.append(number)
    for _ in range(rng.randrange(3)):
        room.people.append(OnAPhone(room, None, 4, comes_at=rng.randrange(600)))
    organiser = Organiser(room, absent)
    while room.progress.left():
        assert room.now < START + 4 * 3600, "the wall is stuck"
        room.now += TICK
        for person in rng.sample(room.people, len(room.people)):
            if not getattr(person, "has_left", False):
                person.act()
        leaver = room.people[-1]
        if (
            rng.random() < 0.002
            and isinstance(leaver, OnAPhone)
            and leaver.number != 1
            and not leaver.unsent
        ):
            leaver.stop([leaver.in_hand] if leaver.in_hand else [])
            leaver.has_left = True
        organiser.act()
    return room


def test_no_cube_is_made_twice_and_the_wall_always_finishes():
    happened = Counter()
    for seed in range(2000 if IS_THOROUGH else 60):
        room = lesson(seed)
        assert room.made == Counter(map(place_of, room.progress.wall["cubes"])), f"seed {seed}"
        happened += room.happened
    assert min(happened[kind] for kind in ("handover", "warned", "freed", "new device")) > 10


@pytest.mark.parametrize(
    ("name", "careless"),
    [("IN_USE_SECONDS", float("inf")), ("_far_half", lambda places, _: places[: len(places) // 2])],
)
def test_the_class_notices_if_helpers_ignore_sheets_or_holds(monkeypatch, name, careless):
    monkeypatch.setattr(dealing, name, careless)
    with pytest.raises((AssertionError, ValueError)):
        test_no_cube_is_made_twice_and_the_wall_always_finishes()


def test_the_pace_is_the_class_s_own_and_a_break_does_not_count():
    room = Room(random.Random(1), 6, 4, builders=2)
    builders = [OnPaper(room, number, seconds_a_turn=10) for number in (1, 2)]
    assert pace.seconds_a_turn(room.progress) is None
    while len(room.progress.placed) < 18:
        room.now += 1
        for builder in builders:
            builder.act()
    assert pace.seconds_a_turn(room.progress) == pytest.approx(10, rel=0.15)
    room.now += 24 * 3600
    room.place(next(iter(room.progress.left().values()))[0])
    assert pace.seconds_a_turn(room.progress) == pytest.approx(10, rel=0.15)
