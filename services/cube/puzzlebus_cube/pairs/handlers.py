"""A pattern with a back or a start of its own, alone or in a run of a wall's cubes."""

from puzzlebus import face_pairs, schemes
from puzzlebus.geometry import F
from puzzlebus.messages.pattern import (
    Cell,
    Cursor,
    PatternRequest,
    PatternResult,
    SearchCells,
    Start,
)
from puzzlebus.runtime.problems import BadInput, OutOfTime, Unsolvable
from puzzlebus.runtime.work import Context, Continue, Done, Outcome, SelfRunning
from puzzlebus.sentences import Message, noted
from puzzlebus_cube import renaming
from puzzlebus_cube.pairs import checker
from puzzlebus_cube.pairs.goals import TABLED_TURNS, Goal
from puzzlebus_cube.pairs.routes import Held
from puzzlebus_cube.pairs.solving import Journey
from puzzlebus_cube.patterns import handlers as patterns
from puzzlebus_cube.whole import reading


class SearchPattern(SelfRunning):
    service = "cube"

    cell: Cell
    """In the usual colours."""
    scheme: str = schemes.WESTERN
    cursor: Cursor = Cursor()
    notes: list[Message] | None = None

    def run(self, context: Context) -> Outcome:
        journey = Journey(self.cell.start, Goal(self.cell.front, self.cell.back))
        found = journey.shortest(self.cursor, context)
        if isinstance(found, Held):
            return Done(
                _answer(journey.result(found), self.scheme, optimal=True, **noted(self.notes or []))
            )
        so_far = self._unproven(journey, found.depth)
        if context.stopped:
            return Done(so_far)
        note = f"{len(so_far.moves.split())} turns, and none fewer than {found.depth}"
        context.best(so_far, found.depth, note)
        context.progress(f"searching {found.depth} turns", ruled_out=found.depth - 1)
        return Continue(self.model_copy(update={"cursor": found}))

    def _unproven(self, journey: Journey, lower_bound: int) -> PatternResult:
        way = journey.by_way_of_solved
        is_shortest = len(way.route) <= lower_bound
        proof = {"optimal": is_shortest, "lower_bound": None if is_shortest else lower_bound}
        return _answer(journey.result(way), self.scheme, **noted(self.notes or []), **proof)


def _answer(usual: PatternResult, scheme: str, **more: object) -> PatternResult:
    result = renaming.result(usual, schemes.from_faces(scheme).from_usual)
    return result.model_copy(update={**more, "scheme": scheme})


def _start(text: str, scheme: schemes.Scheme) -> Start:
    if not text.strip():
        raise BadInput("start-empty", "start")
    try:
        colours = reading.either(text, scheme.faces).checked().colours
        algorithm = Held.of_colours(colours, scheme).algorithm
        return Start(front=colours[9 * F : 9 * F + 9], algorithm=algorithm)
    except (BadInput, Unsolvable) as fault:
        raise fault.about("start") from None


def _cell(request: PatternRequest) -> Cell:
    """In the usual colours."""
    scheme = schemes.from_faces(request.scheme)
    if request.back:
        face_pairs.require(request.pattern, request.back, request.scheme)
    back = request.back or (scheme.mirror_image(request.pattern) if request.sides == 2 else None)
    start = None if request.start is None else _start(request.start, scheme)
    return renaming.cell(Cell(front=request.pattern, back=back, start=start), scheme.to_usual)


def check(request: PatternRequest, _: Context) -> None:
    _cell(request)


def solve_pattern(request: PatternRequest, context: Context) -> Outcome:
    cell = _cell(request)
    goal = Goal(cell.front, cell.back)
    if goal.is_in_a_table and not cell.start:
        (cube,) = patterns.solve(request.pattern, request.sides, request.solver, request.scheme)
        return Done(cube | {"optimal": request.solver == "optimal", "scheme": request.scheme})
    notes = reading.either(request.start or "", schemes.from_faces(request.scheme).faces).notes
    if request.solver == "kociemba":
        journey = Journey(cell.start, goal)
        result = journey.result(journey.by_way_of_solved)
        return Done(_answer(result, request.scheme, optimal=False, **noted(notes)))
    return SearchPattern(cell=cell, scheme=request.scheme, notes=notes).run(context)


def search_cells(run: SearchCells, context: Context) -> Outcome:
    solved, cursor, scheme = list(run.solved), run.cursor, schemes.from_faces(run.scheme)
    known: dict[Cell, PatternResult] = {}  # Plain parts of a picture repeat.
    for given in run.cells[len(solved) :]:
        cell = renaming.cell(given, scheme.to_usual)
        row, column = run.place(len(solved))
        if cell.start and not _shows_its_face(cell.start):
            raise BadInput("old-moves-wrong", "after", row=row, column=column)
        found = known.get(cell) or _within_the_cap(cell, run, cursor, context)
        if context.stopped:
            raise OutOfTime("stopped-before-solved")
        if isinstance(found, Cursor):
            return Continue(run.model_copy(update={"solved": solved, "cursor": found}))
        known[cell], cursor = found, Cursor()
        cube = renaming.result(found, scheme.from_usual)
        solved.append(cube.model_dump() | {"row": row, "column": column})
    return Done({"cubes": solved}, shown=True)


def _shows_its_face(start: Start) -> bool:
    try:
        return checker.face(checker.made_by(start.algorithm), F) == start.front
    except BadInput:
        return False


def _within_the_cap(
    cell: Cell, run: SearchCells, cursor: Cursor, context: Context
) -> PatternResult | Cursor:
    """The table has pairs of few turns only. Under a higher cap, the cell's own faces are tried first."""
    if not cell.leeway or (most := cell.leeway.most_turns) is None or most <= TABLED_TURNS:
        return _solve(cell, run, cursor, context)
    if cursor.depth <= most:
        uncapped = cell.leeway.model_copy(update={"most_turns": None})
        found = _solve(cell.model_copy(update={"leeway": uncapped}), run, cursor, context)
        if isinstance(found, Cursor) or len(found.moves.split()) <= most:
            return found
    found = _solve(cell, run, Cursor(), context)
    return Cursor(depth=most + 1) if isinstance(found, Cursor) else found


def _solve(
    cell: Cell, run: SearchCells, cursor: Cursor, context: Context
) -> PatternResult | Cursor:
    goal = Goal(cell.front, cell.back)
    if cell.leeway and run.blend:
        from puzzlebus_cube.pairs import choosing, few_turns

        table = few_turns.load(context)
        if table is None:
            return cursor
        goal = choosing.choose(goal, cell.leeway, run.blend, table)
    journey = Journey(cell.start, goal)
    if cell.saved is not None and (result := journey.as_saved(cell.saved)):
        is_in_doubt = run.solver == "optimal" and result.moves and not cell.is_proven
        return result.model_copy(update={"optimal": False}) if is_in_doubt else result
    if run.solver == "kociemba" or (goal.is_in_a_table and not cell.start):
        return journey.result(journey.by_way_of_solved)
    found = journey.shortest(cursor, context)
    return journey.result(found) if isinstance(found, Held) else found
