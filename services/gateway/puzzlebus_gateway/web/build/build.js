// One cube at a time, for a phone. The place is remembered for each job.
import * as api from "../shared/api.js";
import { $, clamp, guarded, remembered } from "../shared/dom.js";
import { cubeCard } from "../shared/stickers.js";

const id = new URLSearchParams(location.search).get("job") ?? "none";

guarded(async () => {
  const { result: mosaic } = await api.status(id);
  if (!mosaic?.cubes) throw new Error("this job has no finished wall");
  let index;

  function go(wanted) {
    index = clamp(wanted, 0, mosaic.cubes.length - 1);
    remembered.set(`building.${id}`, index);
    const cube = mosaic.cubes[index];
    $("#place").textContent = `Row ${cube.row}, column ${cube.column}`;
    $("#count").textContent = `Cube ${index + 1} of ${mosaic.cubes.length}, counting from the bottom left of the front`;
    $("#cube").replaceChildren(cubeCard(cube, mosaic.sides, mosaic.palette));
    Object.assign($("#progress"), { max: mosaic.cubes.length, value: index + 1 });
    [$("#row").value, $("#column").value] = [cube.row, cube.column];
    [$("#back").disabled, $("#next").disabled] = [index === 0, index === mosaic.cubes.length - 1];
  }

  const typed = (input, most) => clamp(Math.round(input.value), 1, most) - 1;
  $("#row").onchange = $("#column").onchange = () => go(typed($("#row"), mosaic.rows) * mosaic.columns + typed($("#column"), mosaic.columns));
  $("#back").onclick = () => go(index - 1);
  $("#next").onclick = () => go(index + 1);
  document.onkeydown = ({ key, target }) => {
    if (!target.matches("input") && (key === "ArrowLeft" || key === "ArrowRight")) go(index + (key === "ArrowLeft" ? -1 : 1));
  };
  $("#whole").href = `/wall?job=${encodeURIComponent(id)}`;
  go(remembered.get(`building.${id}`) ?? 0);
  $("#building").hidden = false;
})();
