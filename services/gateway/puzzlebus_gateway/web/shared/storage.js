// The browser's storage, which may be blocked or full. What it will not take lasts until the page closes.
class Storage {
  #unsaved = new Map();

  constructor(area) {
    this.area = area;
  }

  get(key) {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    try {
      return JSON.parse(window[this.area].getItem(`puzzlebus.${key}`));
    } catch {
      return null;
    }
  }

  /** Returns whether the browser has it. */
  set(key, value) {
    try {
      window[this.area].setItem(`puzzlebus.${key}`, JSON.stringify(value));
      this.#unsaved.delete(key);
      return true;
    } catch {
      this.#unsaved.set(key, value);
      return false;
    }
  }
}

export const forGood = new Storage("localStorage");
export const forThisTab = new Storage("sessionStorage");
