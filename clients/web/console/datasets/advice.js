// The service words its advice on uploads and jobs for the command line. This names the page's controls.
import { errorText } from "../problems.js";

const REPLACE = "“Replace stored rows that match”";

/** @type {[flags: string, controls: string][]} */
const ADVICE = [
  ["add --replace", `upload the files under Datasets with ${REPLACE}`],
  [
    "name it with --ignore, or with --time or --group",
    "untick it under “Inputs”, or choose it under “Hold rows out”",
  ],
  ["or ignore the column", "or untick the column under “Inputs”"],
  ["a column named by --target", "a column that you tick under “Columns to predict”"],
  ["choose with --target fuel_l or --target energy_kwh", "tick one under “Columns to predict”"],
  ["--direct always does", 'a spec with "direct": true always does'],
  ["with --replace", `with ${REPLACE}`],
  ["without --replace", `without ${REPLACE}`],
];

/** @param {unknown} error Or a message. */
export const adviceText = (error) =>
  ADVICE.reduce((text, [flags, controls]) => text.replace(flags, controls), errorText(error));
