// Each view is a URL, such as #/service?node=n1&id=12.

import { shared } from "./dom.js";

function parse() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, query: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = shared(parse());
addEventListener("hashchange", () => route.set(parse()));

/** A query string, without the parameters that are empty. */
export function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const urlOf = (view, parameters = {}) => `#/${view}${queryOf(parameters)}`;

/** A form's handler that opens the view with the form's fields. */
export const submitTo = (view) => (event) => {
  event.preventDefault();
  location.hash = urlOf(view, Object.fromEntries(new FormData(event.target)));
};
