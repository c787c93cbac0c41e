// Single stickers, painted over the preview. An edit is [column, row, colour], from the bottom left.
import { counted } from "../shared/dom.js";

export class TouchUps {
  edits = [];
  #history = [];

  get canUndo() { return this.#history.length > 0; }

  set(edits) {
    this.#history.push(this.edits);
    this.edits = edits;
  }

  paint(column, row, letter) {
    this.set([...this.edits.filter(([x, y]) => x !== column || y !== row), [column, row, letter]]);
  }

  undo() {
    this.edits = this.#history.pop() ?? this.edits;
  }

  /** Those that lie on a wall of these stickers; the rest wait for it to grow again. */
  on(stickers) {
    return this.edits.filter(([x, y]) => x <= stickers[0].length && y <= stickers.length);
  }

  /** The rows as touched up, the top left sticker of each changed cube, and those in words. */
  apply(stickers) {
    const rows = stickers.map((row) => [...row]);
    const changed = new Map();
    for (const [x, y, letter] of this.on(stickers)) {
      if (rows[rows.length - y][x - 1] === letter) continue;
      rows[rows.length - y][x - 1] = letter;
      const [column, row] = [Math.ceil(x / 3), Math.ceil(y / 3)];
      changed.set(`row ${row}, column ${column}`, [3 * column - 3, rows.length - 3 * row]);
    }
    const words = changed.size ? `${counted(changed.size, "cube")} changed: ${[...changed.keys()].join("; ")}.` : "";
    return { rows, marked: [...changed.values()], words };
  }
}
