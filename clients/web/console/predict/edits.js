// What the user typed over the rows. It is kept apart from them, so that it outlasts a change of
// model and another reading of the files.

/** @typedef {import("./task.js").Row} Row */

/**
 * Where a row is after the files were read again; -1 if that cannot be told.
 * @param {number} index
 * @param {Row[]} before
 * @param {Row[]} after
 */
function placeOf(index, before, after) {
  if (before.length === after.length) return index;
  const id = before[index].get("id");
  // The service numbers rows that have no id.
  if (id === undefined || id === String(index + 1)) return -1;
  const places = after.flatMap((row, place) => (row.get("id") === id ? place : []));
  return places.length === 1 ? places[0] : -1;
}

export class Edits {
  /**
   * By row and field. A value is undefined where a field was cleared. `over` is what it replaced.
   * @type {Map<number, Map<string, {value: unknown, over: unknown}>>}
   */
  #rows = new Map();

  get isEmpty() {
    return this.#rows.size === 0;
  }

  clear() {
    this.#rows.clear();
  }

  /**
   * @param {number} index
   * @param {string} name
   * @param {unknown} value
   * @param {unknown} [over]
   */
  set(index, name, value, over) {
    this.#rows.set(index, (this.#rows.get(index) ?? new Map()).set(name, { value, over }));
  }

  /**
   * @param {number} index
   * @param {string} [name] By default any field.
   */
  has(index, name) {
    const fields = this.#rows.get(index) ?? new Map();
    return name === undefined ? fields.size > 0 : fields.has(name);
  }

  /**
   * Moves the edits to the rows of another reading of the same files. An edit gives way where the
   * files now give something new, as they do when the user has chosen a column for that field.
   * @param {Row[]} before
   * @param {Row[]} after
   * @returns {number} How many edited rows were not found again.
   */
  follow(before, after) {
    const old = [...this.#rows];
    this.clear();
    let lost = 0;
    for (const [index, fields] of old) {
      const place = placeOf(index, before, after);
      if (place < 0) lost++;
      for (const [name, { value, over }] of place < 0 ? [] : fields) {
        if ((after[place].get(name) ?? over) === over) this.set(place, name, value, over);
      }
    }
    return lost;
  }

  /**
   * @param {Row[]} rows Are left as they are.
   * @param {Set<string>} names The model's fields. Other edits wait for a model that has theirs.
   * @returns {Row[]}
   */
  appliedTo(rows, names) {
    return rows.map((read, index) => {
      const row = new Map(read);
      for (const [name, { value }] of this.#rows.get(index) ?? []) {
        if (!names.has(name)) continue;
        if (value === undefined) row.delete(name);
        else row.set(name, value);
      }
      return row;
    });
  }
}
