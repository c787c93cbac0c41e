// A cube's 54 stickers, in URFDLB order and row by row, as turns move them. x points right, y up and z at the viewer.
import { WESTERN } from "/facts.js";
import { range, same } from "./dom.js";

const NORMALS = { U: [0, 1, 0], R: [1, 0, 0], F: [0, 0, 1], D: [0, -1, 0], L: [-1, 0, 0], B: [0, 0, -1] };
const DOWN_THE_FACE = { U: "F", R: "D", F: "D", D: "B", L: "D", B: "D" };
const ROTATIONS = { x: "R", y: "U", z: "F" };

const dot = (p, q) => p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
const cross = (p, q) => range(3).map((axis) => p[(axis + 1) % 3] * q[(axis + 2) % 3] - p[(axis + 2) % 3] * q[(axis + 1) % 3]);

const POINTS = Object.entries(NORMALS).flatMap(([face, normal]) => {
  const down = NORMALS[DOWN_THE_FACE[face]];
  const right = cross(normal, down);
  return range(9).map((n) => range(3).map((axis) => 3 * normal[axis] + 2 * (Math.floor(n / 3) - 1) * down[axis] + 2 * ((n % 3) - 1) * right[axis]));
});

/** For each sticker's place, where a clockwise quarter turn brings it from. */
function quarterTurn(name) {
  const normal = NORMALS[ROTATIONS[name] ?? name];
  return POINTS.map((point, place) => {
    const height = dot(point, normal);
    if (name in NORMALS && height < 2) return place;
    const before = cross(normal, point).map((along, axis) => along + height * normal[axis]);
    return POINTS.findIndex((other) => same(other, before));
  });
}

const ORIGINS = Object.fromEntries([..."URFDLBxyz"].map((name) => [name, quarterTurn(name)]));

function turned(stickers, [name, amount], direction = 1) {
  const quarters = (4 + direction * ({ 2: 2, "'": 3 }[amount] ?? 1)) % 4;
  return range(quarters).reduce((cube) => ORIGINS[name].map((origin) => cube[origin]), stickers);
}

export const turnsOf = (moves) => moves.split(" ").filter(Boolean);

/**
 * The cube as it is held: before its first move, and after each. They are found backwards from the finished cube.
 * A wall from an earlier release names no scheme.
 */
export function stagesOf({ moves, algorithm }, scheme = WESTERN) {
  const solved = [...scheme].flatMap((colour) => Array(9).fill(colour));
  const finished = turnsOf(algorithm).reduce((cube, move) => turned(cube, move), solved);
  return turnsOf(moves).reduceRight((stages, move) => [turned(stages[0], move, -1), ...stages], [finished]);
}

export const oppositeOf = (colour, scheme) => scheme[(scheme.indexOf(colour) + 3) % 6];
