// Calls the service that served the page. Paths are relative, so a proxy may add a prefix.

const TOKEN_KEY = "furrow-token";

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

/** @type {(refused: boolean) => Promise<string>} */
let askForToken = async () => "";
/** @type {Promise<string> | undefined} */
let asking;

/**
 * @param {typeof askForToken} ask Is told whether a token was just refused. It gives another, with
 *   which the waiting calls are sent again, or "" to let them fail.
 */
export function onUnauthenticated(ask) {
  askForToken = ask;
}

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;
export const forgetToken = () => sessionStorage.removeItem(TOKEN_KEY);

/** @param {string | null} refused */
async function renewToken(refused) {
  if (hasToken() && sessionStorage.getItem(TOKEN_KEY) !== refused) return true;
  forgetToken();
  asking ??= askForToken(refused !== null).finally(() => (asking = undefined));
  const token = await asking;
  if (token) sessionStorage.setItem(TOKEN_KEY, token);
  return token !== "";
}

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
 * Gives a successful response, or throws an ApiError or the signal's reason.
 * @param {string} path As in "/v1/models".
 * @param {{method?: string, body?: object, signal?: AbortSignal}} [options] A body is sent as JSON,
 *   unless it is a FormData.
 * @returns {Promise<Response>}
 */
export async function send(path, options = {}) {
  const { method = "GET", body, signal } = options;
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = new Headers(token === null ? {} : { Authorization: `Bearer ${token}` });
  if (body && !(body instanceof FormData)) headers.set("Content-Type", "application/json");
  const payload = body instanceof FormData ? body : JSON.stringify(body);
  const response = await fetch(`.${path}`, { method, headers, signal, body: payload }).catch(() => {
    signal?.throwIfAborted();
    throw unreachable();
  });
  if (response.ok) return response;
  if (response.status === 401 && (await renewToken(token))) return send(path, options);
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
  let token = "";
  do {
    const page = await get(
      `${path}?page_size=1000&page_token=${encodeURIComponent(token)}`,
      signal,
    );
    items.push(...(page[key] ?? []));
    token = page.next_page_token;
  } while (token);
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
