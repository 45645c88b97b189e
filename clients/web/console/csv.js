// Tables as CSV files for a spreadsheet.
import { downloadButton } from "./widgets.js";

/** @typedef {string | number | undefined} Cell */

/** @param {string} text */
export const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/**
 * A cell that a spreadsheet would run as a formula gets an apostrophe before it.
 * @param {Cell} cell
 */
function csvCell(cell = "") {
  if (typeof cell === "number") return String(cell);
  return cell && quoted(cell.replace(/^[=+\-@\t\r]/, "'$&"));
}

/**
 * @param {string} name The file's.
 * @param {() => Cell[][]} lines With the header.
 */
export function csvDownload(name, lines) {
  return downloadButton("Download as CSV", name, () => {
    const texts = lines().map((line) => `${line.map(csvCell).join(",")}\r\n`);
    // The mark tells Excel that the file is UTF-8.
    return `\uFEFF${texts.join("")}`;
  });
}
