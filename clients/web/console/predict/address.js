// The form in the page's address, as in #/fuel?model=fuel@2&example=Planned&area_ha=30. Values are
// in the API's units, so that a link means the same to a reader of either system.
import { Typo } from "../fields.js";

/**
 * @typedef {object} Form
 * @property {string} [model]
 * @property {string} [example] What the values go on top of.
 * @property {boolean} [fromFiles] An address holds nothing of the files, nor what was typed over them.
 * @property {Map<string, any>} values Undefined, or "" when read, for a field that was cleared.
 */

const OWN_KEYS = ["model", "example", "from"];
/** Goes before a model's input that has the name of one of those. */
const ESCAPE = "input.";
const MOST_CHARACTERS = 40;

/** @param {string} name */
const keyOf = (name) => (OWN_KEYS.includes(name) || name.startsWith(ESCAPE) ? ESCAPE + name : name);

/**
 * A part of an address, for a message.
 * @param {string} text
 */
export const excerpt = (text) =>
  `"${text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text}"`;

/**
 * @param {URLSearchParams} query
 * @returns {Form}
 */
export function formIn(query) {
  // Two values for one key become a text that is refused, so that neither is taken in silence.
  const textOf = (/** @type {string} */ key) => [...new Set(query.getAll(key))].join(" or ").trim();
  const keys = [...new Set(query.keys())].filter((key) => !OWN_KEYS.includes(key));
  return {
    model: textOf("model") || undefined,
    example: textOf("example") || undefined,
    fromFiles: query.get("from") === "files",
    values: new Map(
      keys.map((key) => [key.startsWith(ESCAPE) ? key.slice(ESCAPE.length) : key, textOf(key)]),
    ),
  };
}

/** @param {Form} form */
function queryOf({ model = "", example = "", fromFiles, values }) {
  const query = new URLSearchParams(fromFiles ? { model, from: "files" } : { model, example });
  for (const [name, value] of values)
    query.append(keyOf(name), value instanceof Typo ? value.text : (value ?? ""));
  return query.toString().replaceAll("%40", "@");
}

/**
 * Makes a function that puts a form in the address, without loading the page again. With `anew`,
 * the form that was there stays one step back in the history.
 * @param {string} page
 * @param {AbortSignal} leaving
 */
export function addressWriter(page, leaving) {
  let own = location.hash;
  return (/** @type {Form} */ form, anew = false) => {
    const hash = `#/${page}?${queryOf(form)}`;
    // After a click on a link, the address is another page's before this one is told.
    if (leaving.aborted || location.hash !== own || hash === own) return;
    try {
      history[anew ? "pushState" : "replaceState"](null, "", hash);
    } catch {
      // Safari refuses many changes in a short time. The next answer writes the address again.
    }
    own = location.hash;
  };
}
