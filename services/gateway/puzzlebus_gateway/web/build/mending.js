// "My cube looks wrong". The builder copies the faces that the service asks for, until it can say what to turn.
import { FOR_A_FACE, cameraButton, shrunk } from "../shared/camera.js";
import { stagesOf, turnsOf } from "../shared/cube-model.js";
import { $, button, el, fill, range, say } from "../shared/dom.js";
import { _, ngettext } from "../shared/language.js";
import { redraw, update } from "../shared/page.js";
import { explained } from "../shared/problems.js";
import { LETTERS, named, nameOf } from "../shared/stickers.js";
import { cubePicture } from "../shared/turns.js";
import { note, place, site } from "./place.js";
import { plan } from "./steps.js";

const CENTRE = 4;
const MISCOPIED = _("No cube has these six faces, so a sticker or a grip was copied wrongly. Go back through the faces. If they are right, a piece has been twisted: ask for another cube.");

/**
 * `faces` have been sent, and `face` is being copied, at its `cursor`. `copied` keeps each by its centre, for going back.
 * A `guess` waits for the builder to agree. If a photograph has filled the face, `doubtful` has the stickers to check.
 */
let inquiry = null;

function lookAt(hold) {
  const stickers = inquiry.copied[hold.front + hold.up] ?? range(9).map((index) => (index === CENTRE ? hold.front : ""));
  Object.assign(inquiry, { face: { hold, stickers }, cursor: stickers.indexOf(""), guess: null, fault: "", doubtful: null });
}

function miscount(faces) {
  const all = faces.flatMap(({ stickers }) => [...stickers]);
  const counts = LETTERS.map((letter) => [all.filter((each) => each === letter).length, nameOf(letter)]);
  const wrong = counts.filter(([count]) => count !== 9).map(([count, colour]) => _("{count:,} {colour}", { count, colour }));
  return wrong.length > 0 && _("A cube has 9 of each colour, and you have copied {tally}. Go back through the faces.", { tally: wrong.join(", ") });
}

/** What was copied stays good until the builder goes on. */
const moment = () => JSON.stringify([place.index, place.step, place.cure]);

function begin() {
  inquiry = { cube: plan(), moment: moment(), faces: [], copied: {}, thorough: false, isWaiting: false };
  lookAt(plan().hold);
}

function accept(cure) {
  inquiry = null;
  note({ cure, step: 0 });
  update({ screen: "" });
}

async function send() {
  const asked = inquiry;
  const { cube: { hold, moves, algorithm }, face, thorough } = asked;
  const faces = [...asked.faces, { hold: face.hold, stickers: face.stickers.join("") }];
  asked.isWaiting = true;
  redraw();
  try {
    const answer = await site.mend({ cube: { hold, moves, algorithm }, scheme: site.wall.scheme, made: place.step, faces, thorough });
    if (asked !== inquiry || $("#mending").hidden) return;
    if (!answer.ask) return accept(answer.cure);
    asked.faces = faces;
    lookAt(answer.ask);
    asked.guess = answer.cure && answer;
  } catch (problem) {
    asked.fault = faces.length === 6 && problem.status < 500 ? miscount(faces) || MISCOPIED : explained(problem);
  } finally {
    asked.isWaiting = false;
    redraw();
  }
}

async function scan([file]) {
  const [asked, { face }] = [inquiry, inquiry];
  Object.assign(asked, { isWaiting: true, fault: "" });
  redraw();
  try {
    const { faces: [read], doubtful: [unsure] } = await site.scan((await shrunk(file, FOR_A_FACE)).photo);
    const isAnother = read[CENTRE] !== face.hold.front;
    if (isAnother && !unsure.includes(CENTRE)) throw new Error(`${_("That photograph shows another face.")} ${holding(face.hold)}`);
    face.stickers = asked.copied[face.hold.front + face.hold.up] = [...read].map((letter, index) => (index === CENTRE ? face.hold.front : letter));
    // A centre that was misread puts all that were read like it in doubt.
    const doubtful = range(9).filter((index) => index !== CENTRE && (unsure.includes(index) || (isAnother && read[index] === read[CENTRE])));
    Object.assign(asked, { doubtful, cursor: -1 });
  } catch (problem) {
    asked.fault = explained(problem);
  } finally {
    asked.isWaiting = false;
    redraw();
  }
}

function paint(letter) {
  const { face, cursor, copied } = inquiry;
  if (cursor < 0) return;
  face.stickers = copied[face.hold.front + face.hold.up] = face.stickers.map((old, index) => (index === cursor ? letter : old));
  inquiry.doubtful &&= inquiry.doubtful.filter((index) => index !== cursor);
  inquiry.cursor = face.stickers.indexOf("");
  redraw();
}

const act = (action) => () => {
  action();
  redraw();
};
const stickers = range(9).map((index) => button("", act(() => (inquiry.cursor = index)), { className: "sticker", disabled: index === CENTRE }));
const colours = LETTERS.map((letter) => button("", () => paint(letter), { className: "sticker", "aria-label": nameOf(letter) }));
const camera = cameraButton($("#camera"), _("Use the camera"), scan);
$("#seen").append(...stickers);
$("#colours").append(...colours);
$("#agree").onclick = () => (inquiry.guess ? accept(inquiry.guess.cure) : send());
$("#cancel").addEventListener("click", () => (inquiry = null));
$("#doubt").onclick = act(() => Object.assign(inquiry, { guess: null, thorough: true }));
$("#undo-face").onclick = act(() => lookAt(inquiry.faces.pop().hold));

const holding = ({ front, up }) => _("Hold it with the {front} centre facing you, and the {up} centre on top.", { front: nameOf(front), up: nameOf(up) });

function drawLooking({ faces, face: { hold, stickers: letters }, cursor, doubtful }, palette) {
  const centres = range(54).map((facelet) => ({ 22: hold.front, 4: hold.up })[facelet]);
  say($("#question"), faces.length ? _("Face {number}: the {colour} centre", { number: faces.length + 1, colour: nameOf(hold.front) }) : _("Copy the front face"));
  const task = doubtful ? _("Compare these with your cube, above all any round ones. To change one, tap it and then its colour.") : _("Tap the colour of each sticker in front.");
  say($("#how"), `${_("Turn no layer.")} ${holding(hold)} ${task}`);
  fill($("#held"), [hold], () => [cubePicture(centres, palette)]);
  stickers.forEach((sticker, index) => {
    named(sticker, letters[index], palette).ariaLabel = _("Sticker {number}: {colour}", { number: index + 1, colour: letters[index] ? nameOf(letters[index]) : _("no colour") });
    sticker.ariaCurrent = index === cursor;
    sticker.classList.toggle("blamed", Boolean(doubtful?.includes(index)) && index !== cursor);
  });
  colours.forEach((swatch, index) => named(swatch, LETTERS[index], palette));
}

function drawGuess({ cure, slip }, palette) {
  const turns = turnsOf(cure.moves).length;
  say($("#question"), _("Does it look like this?"));
  say($("#how"), `${holding(cure.hold)} ${_("Look at all three faces.")}`);
  const caption = `${slip} ${turns ? ngettext("It takes {count} turn to put right.", "It takes {count} turns to put right.", turns) : _("It is ready to place.")}`;
  fill($("#guess"), [cure], () => [el("figure", {}, cubePicture(stagesOf(cure, site.wall.scheme)[0], palette), el("figcaption", {}, caption))]);
}

export function draw() {
  if (inquiry?.moment !== moment()) begin();
  const [{ guess, face, faces, fault, isWaiting }, { palette }] = [inquiry, site.wall];
  $("#looking").hidden = $("#camera").hidden = Boolean(guess);
  camera.disabled = isWaiting;
  $("#guess").hidden = $("#doubt").hidden = !guess;
  if (guess) drawGuess(guess, palette);
  else drawLooking(inquiry, palette);
  say($("#miscopied"), fault);
  say($("#agree"), guess ? _("Yes") : isWaiting ? _("Looking…") : _("That is it"));
  $("#agree").disabled = isWaiting || (!guess && face.stickers.includes(""));
  $("#undo-face").disabled = isWaiting || !faces.length;
}
