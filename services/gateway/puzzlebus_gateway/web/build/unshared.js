// A job's wall, built on this device alone. It answers as a `KeptWall` does.
import * as api from "../shared/api.js";
import { indexOn } from "../shared/kept.js";
import { finishedWall } from "../shared/linked-wall.js";
import { Run } from "../shared/run.js";
import { forGood } from "../shared/storage.js";

export class UnsharedWall {
  run = new Run();
  joined = new Set();
  onPaper = new Set();
  unsent = 0;

  constructor(job) {
    this.key = job;
  }

  get wall() { return finishedWall(this.run); }
  get builders() { return this.wall.builders ?? 1; }
  get placed() { return new Set(forGood.get(`placed.${this.key}`)); }

  indexOf(row, column) {
    return indexOn(this.wall, row, column);
  }

  open() {
    return this.run.resume(this.key);
  }

  place(index, isPlaced) {
    const { placed } = this;
    placed[isPlaced ? "add" : "delete"](index);
    forGood.set(`placed.${this.key}`, [...placed]);
  }

  async join(builder) {
    return { builder };
  }

  scan(photo) {
    return api.call("scan", { photos: [photo] });
  }

  mend(call) {
    return api.call("mend", call);
  }
}
