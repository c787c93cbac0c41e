import { $ } from "../shared/dom.js";
import { explained } from "../shared/problems.js";

$("#cause").textContent = explained(JSON.parse($("#cause").dataset.problem));
