// What a dataset's views that load something have in common.
import { el, errorNotice, fill } from "../dom.js";
import { latestOnly } from "../latest.js";

export class LoadingView {
  /**
   * @param {import("./dataset.js").Setting} setting
   * @param {import("../dom.js").Attributes} attributes Those of its section.
   */
  constructor(setting, attributes) {
    this.setting = setting;
    this.element = el("section", attributes);
    /** Runs a load. If that fails, the view gives way to the error and a button to try again. */
    this.latest = latestOnly(setting.signal, (error) =>
      fill(
        this.element,
        errorNotice(error, () => this.refresh()),
      ),
    );
  }

  /** @returns {Promise<void>} */
  refresh() {
    throw new Error("A view must say how it loads.");
  }
}
