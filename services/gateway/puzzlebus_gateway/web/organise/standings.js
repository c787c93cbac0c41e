// How each builder is getting on.
import { PACE } from "/facts.js";
import { turnsOf } from "../shared/cube-model.js";
import { range } from "../shared/dom.js";
import { builderOf } from "../shared/kept.js";

/** A builder is behind with so many times the middle builder's work left, and so many seconds more. */
const BEHIND = { times: 1.25, seconds: 30 };

const workOf = ({ moves }) => turnsOf(moves).length + PACE.handlingTurns;

/** For each builder: how many cubes are theirs, the indexes of those `left`, and the `seconds` that those take. `heard` adds their phones. */
export function standingsOf(kept, heard) {
  const { wall, placed } = kept;
  const standings = range(kept.builders).map((index) => {
    const { state = "open", held = [], silent_seconds } = heard.builders[index] ?? {};
    const holds = held.map((place) => kept.indexOf(...place)).filter((each) => !placed.has(each));
    return { number: index + 1, cubes: 0, left: [], seconds: 0, state, held: holds, silence: silent_seconds ?? 0 };
  });
  wall.cubes.forEach((cube, index) => {
    const standing = standings[builderOf(cube) - 1];
    standing.cubes += 1;
    if (placed.has(index)) return;
    standing.left.push(index);
    standing.seconds += (heard.seconds_a_turn ?? PACE.secondsATurn) * workOf(cube);
  });
  const middle = standings.map(({ seconds }) => seconds).sort((a, b) => a - b)[Math.floor((standings.length - 1) / 2)];
  const limit = Math.max(BEHIND.times * middle, middle + BEHIND.seconds);
  // Cubes made from a sheet are ticked off later, so their builder may only seem slow.
  const isUnderWay = heard.seconds_a_turn !== null || standings.some(({ left }) => !left.length);
  const isJudged = ({ state }) => isUnderWay && state !== "paper";
  return standings.map((standing) => ({ ...standing, isBehind: isJudged(standing) && standing.seconds > limit }));
}
