// A kept wall for a projector, or for a frame on another site. With the builder's key it also shows how to join.
import { $, say } from "../shared/dom.js";
import { drawGrowing } from "../shared/growing.js";
import { KeptWall, linkedKey, showKeptTrouble } from "../shared/kept.js";
import { _, ngettext } from "../shared/language.js";
import "../shared/measuring.js";
import { open } from "../shared/page.js";
import { url } from "../shared/requests.js";

const kept = new KeptWall(linkedKey);

function draw() {
  $("#show").hidden = showKeptTrouble(kept, "viewer") || !kept.wall;
  if ($("#show").hidden) return;
  const { wall, placed } = kept;
  const isFinished = placed.size === wall.cubes.length;
  say($("#title"), wall.title);
  say($("#count"), isFinished ? _("The wall is finished!") : ngettext("{placed:,} of {count:,} cube", "{placed:,} of {count:,} cubes", wall.cubes.length, { placed: placed.size }));
  Object.assign($("#progress"), { max: wall.cubes.length, value: placed.size });
  drawGrowing($("#growing"), wall, placed, { veil: "#2a2d34f2" });
  $("#join").hidden = isFinished || !(kept.keys.builder && kept.address);
  if (!$("#join").hidden) $("#join img").src ||= url(`${kept.path}/qr.svg`);
}

$("#full-screen").hidden = !document.fullscreenEnabled;
$("#full-screen").onclick = () => document.documentElement.requestFullscreen();
document.onfullscreenchange = () => ($("#settings").hidden = Boolean(document.fullscreenElement));
open({ draw });
if (linkedKey) kept.open();
