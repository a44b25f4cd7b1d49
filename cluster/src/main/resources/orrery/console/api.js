// Requests to the admin port, and the token that goes with them.

import { shared } from "./dom.js";
import { queryOf } from "./route.js";

const TIMEOUT_SECONDS = 10;
const TOKEN_KEY = "orrery-token";

/** It lasts as long as the tab, and is never part of a URL. */
export const token = shared(sessionStorage.getItem(TOKEN_KEY) ?? "");

export function keepToken(value) {
  sessionStorage.setItem(TOKEN_KEY, value);
  token.set(value);
}

/** The status is 0 if nothing answered. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function request(method, topic, parameters = {}, secret = token.get()) {
  if (!/^[!-~]*$/.test(secret)) {
    throw new Failure(401, "The token is wrong: a token has only ASCII characters, with no space");
  }
  // Not a relative URL, which would keep a password that the page's own has, and be refused.
  const url = new URL(`api/${topic}${queryOf(parameters)}`, location.origin + location.pathname);
  const headers = { "X-Requested-With": "console", ...(secret && { Authorization: `Bearer ${secret}` }) };
  let response;
  try {
    response = await fetch(url, { method, headers, signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000) });
  } catch (error) {
    const why = error.name === "TimeoutError" ? `did not answer in ${TIMEOUT_SECONDS} s` : "cannot be reached";
    throw new Failure(0, `The admin port at ${location.host} ${why}`);
  }
  const body = await response.json().catch(() => null);
  if (!response.ok || body === null) {
    throw new Failure(response.status, body?.error ?? `${location.host} answered ${response.status}, and not in JSON`);
  }
  return body;
}
