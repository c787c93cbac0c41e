// A kept wall for a projector, or for a frame on another site. With the builder's key it also shows how to join.
import { $, say } from "../shared/dom.js";
import { drawGrowing } from "../shared/growing.js";
import { KeptWall, linkedKey, showKeptTrouble } from "../shared/kept.js";
import { open } from "../shared/page.js";
import { url } from "../shared/requests.js";
import { counted, figure } from "../shared/words.js";

const kept = new KeptWall(linkedKey);

function draw() {
  $("#show").hidden = showKeptTrouble(kept, "viewer") || !kept.wall;
  if ($("#show").hidden) return;
  const { wall, placed } = kept;
  const isFinished = placed.size === wall.cubes.length;
  say($("#title"), wall.title);
  say($("#count"), isFinished ? "The wall is finished!" : `${figure(placed.size)} of ${counted(wall.cubes.length, "cube")}`);
  Object.assign($("#progress"), { max: wall.cubes.length, value: placed.size });
  drawGrowing($("#growing"), wall, placed, { veil: "#2a2d34f2" });
  $("#join").hidden = isFinished || !(kept.keys.builder && kept.address);
  if (!$("#join").hidden) $("#join img").src ||= url(`${kept.path}/qr.svg`);
}

$("#full-screen").hidden = !document.fullscreenEnabled;
$("#full-screen").onclick = () => document.documentElement.requestFullscreen();
open({ draw });
if (linkedKey) kept.open();
