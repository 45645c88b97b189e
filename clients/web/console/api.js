// Calls the service that served the page. Paths are relative, so a proxy may add a prefix.

/** A refused or failed call, with a message that can be shown as it is. */
export class ApiError extends Error {
  /**
   * @param {number} status The HTTP status; 0 if there was no answer.
   * @param {string} message
   * @param {{status?: string, field?: string, problem?: Api.Problem}} [details] The reply's `error`.
   */
  constructor(status, message, details = {}) {
    super(message);
    this.status = status;
    /** As in "FAILED_PRECONDITION". */
    this.code = details.status;
    /** If one field was at fault: its path in the request, and what is wrong with it. */
    this.field = details.field;
    this.problem = details.problem;
  }
}

/** @param {unknown} error */
export const isNotFound = (error) => error instanceof ApiError && error.status === 404;

/** @type {string | null} */
let token = null;
/** @type {() => Promise<boolean>} */
let renewToken = async () => false;
const closing = new AbortController();

export const hasToken = () => token !== null;

/** @param {string | null} next */
export function useToken(next) {
  token = next;
}

/**
 * @param {typeof renewToken} renew Is called when the service wants a token. It says whether the
 *   refused calls may be sent again, with the token that is then in use.
 */
export function onUnauthenticated(renew) {
  renewToken = renew;
}

/** Ends every call that is under way, and lets this document make no other. */
export const endAllCalls = () => closing.abort();

/**
 * A document's token only ever gives way to another of the same caller.
 * @param {string | null} refused
 */
const mayRetry = async (refused) => (token !== null && token !== refused) || renewToken();

const unreachable = () =>
  new ApiError(0, "The service does not answer. Check that it is running, and your connection.");

/** @param {Response} response */
async function errorOf(response) {
  const { status } = response;
  // A proxy's error page is not our JSON.
  const { error } = await response.json().catch(() => ({}));
  if (!error?.message) return new ApiError(status, `The service is unavailable (HTTP ${status}).`);
  if (status === 401) return new ApiError(status, "This service needs an access token.");
  if (status === 403) return new ApiError(status, `Not allowed: ${error.message}`);
  return new ApiError(status, error.message, error);
}

/**
 * @typedef {{method?: string, body?: object, signal?: AbortSignal}} Options A body is sent as JSON,
 *   unless it is a FormData.
 */

/**
 * @param {string | null} bearer
 * @param {string} path
 * @param {Options} options
 */
function fetchAs(bearer, path, { method = "GET", body, signal: own }) {
  const headers = new Headers(bearer === null ? {} : { Authorization: `Bearer ${bearer}` });
  if (body && !(body instanceof FormData)) headers.set("Content-Type", "application/json");
  const payload = body instanceof FormData ? body : JSON.stringify(body);
  const signal = own ? AbortSignal.any([own, closing.signal]) : closing.signal;
  return fetch(`.${path}`, { method, headers, signal, body: payload }).catch(() => {
    signal.throwIfAborted();
    throw unreachable();
  });
}

/**
 * Whom the service takes a token for. Nothing else is sent with it until that is known.
 * @param {string} candidate
 * @returns {Promise<Api.Caller>}
 */
export async function callerOf(candidate) {
  const response = await fetchAs(candidate, "/v1/caller", {});
  if (!response.ok) throw await errorOf(response);
  return response.json();
}

/**
 * Gives a successful response, or throws an ApiError or the signal's reason.
 * @param {string} path As in "/v1/models".
 * @param {Options} [options]
 * @returns {Promise<Response>}
 */
export async function send(path, options = {}) {
  const { signal } = options;
  const sentWith = token;
  const response = await fetchAs(sentWith, path, options);
  if (response.ok) return response;
  if (response.status === 401 && (await mayRetry(sentWith))) return send(path, options);
  const error = await errorOf(response);
  signal?.throwIfAborted();
  throw error;
}

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function get(path, signal) {
  return (await send(path, { signal })).json();
}

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function post(path, body, signal) {
  return (await send(path, { method: "POST", body, signal })).json();
}

/**
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function remove(path, body) {
  return (await send(path, { method: "DELETE", body })).json();
}

/**
 * Every page of a list.
 * @param {string} path With no query.
 * @param {string} key The reply's field that holds the items.
 * @param {AbortSignal} signal
 * @returns {Promise<any[]>}
 */
export async function listAll(path, key, signal) {
  const items = [];
  let pageToken = "";
  do {
    const page = await get(
      `${path}?page_size=1000&page_token=${encodeURIComponent(pageToken)}`,
      signal,
    );
    items.push(...(page[key] ?? []));
    pageToken = page.next_page_token;
  } while (pageToken);
  return items;
}

/**
 * @param {string} name One of clients/examples.
 * @param {AbortSignal} signal
 */
export async function exampleFile(name, signal) {
  return new File([await (await send(`/examples/${name}`, { signal })).blob()], name);
}

/**
 * The data of each server-sent event. An EventSource would do, if it could send a token.
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* events(path, signal) {
  const body = /** @type {ReadableStream} */ ((await send(path, { signal })).body);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => {
      signal.throwIfAborted();
      throw unreachable();
    });
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter((text) => text.startsWith("data:"))) {
      const data = JSON.parse(line.slice("data:".length));
      if (data.error) throw new ApiError(data.error.code, data.error.message, data.error);
      yield data;
    }
  }
}
