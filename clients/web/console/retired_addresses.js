// An address holds a farm's names and typed values. A page cannot remove entries from its tab's
// history, so those of an earlier caller are noted, and each is cleared when Back comes to it.

const STORAGE_KEY = "furrow-retired-entries";

/**
 * The Navigation API, whose keys outlast a reload and `history.replaceState`. Older browsers lack it.
 * @type {{currentEntry: {key: string} | null, entries: () => {key: string}[]} | undefined}
 */
const navigation = Reflect.get(window, "navigation");

/** Leaves only the page's name, as in "#/fleets". */
function clearAddress() {
  const [page] = /^#\/[a-z-]*/.exec(location.hash) ?? ["#/"];
  history.replaceState(null, "", page);
}

/** Clears this address now, and the tab's others when they are visited. */
export function retireAddresses() {
  const keys = navigation?.entries().map(({ key }) => key) ?? [];
  sessionStorage.setItem(STORAGE_KEY, keys.join(" "));
  clearAddress();
}

export function clearRetiredAddress() {
  const keys = new Set(sessionStorage.getItem(STORAGE_KEY)?.split(" "));
  const current = navigation?.currentEntry?.key;
  if (!current || !keys.delete(current)) return;
  sessionStorage.setItem(STORAGE_KEY, [...keys].join(" "));
  clearAddress();
}
