// The forms that ask for the token: to read a port beyond loopback or stored data, and to change something.

import { keepToken, request, token } from "./api.js";
import { h, tags, useLayoutEffect, useRef, useState } from "./dom.js";
import { heading, note } from "./parts.js";

const { button, dialog, div, form, h2, input, label, p, span } = tags;

const tokenField = () =>
  label("Token", input({ name: "token", type: "password", required: true, autocomplete: "current-password" }));

const typedToken = (event) => new FormData(event.target).get("token")?.trim();

/** Stands in for every view while the node refuses to be read. */
export function SignIn({ refusal }) {
  const [failure, setFailure] = useState(token.get() ? refusal : null);
  async function submit(event) {
    event.preventDefault();
    const typed = typedToken(event);
    await request("GET", "members", {}, typed).then(() => keepToken(typed), setFailure);
  }
  return form(
    { class: "panel sign-in", onSubmit: submit },
    heading("This console needs its token"),
    note("It is the node's orrery.admin.token, or the text of its token file. This tab keeps it until it closes."),
    tokenField(),
    p({ role: "alert", class: "failure" }, failure?.message),
    button({ class: "primary" }, "Open the console"),
  );
}

/** Stands in for stored data, which needs the token on loopback too. */
export function Unlock({ refusal }) {
  function submit(event) {
    event.preventDefault();
    keepToken(typedToken(event));
  }
  return [p({ role: "alert" }, refusal.message), form({ class: "fields", onSubmit: submit }, tokenField(), button("Show"))];
}

function Confirmation({ verb, question, consequence, perform, onDone, onClose }) {
  const box = useRef();
  const [{ working, failure }, setState] = useState({});
  useLayoutEffect(() => box.current.showModal(), []);
  async function submit(event) {
    event.preventDefault();
    const secret = typedToken(event) ?? token.get();
    setState({ failure, working: true });
    try {
      onDone(await perform((topic, parameters) => request("POST", topic, parameters, secret)));
      box.current?.close();
      if (secret !== token.get()) keepToken(secret);
    } catch (refusal) {
      setState({ failure: refusal });
    }
  }
  return dialog(
    { ref: box, "aria-label": question, onClose },
    form(
      { onSubmit: submit },
      h2(question),
      p(consequence),
      (!token.get() || failure?.status === 401) && tokenField(),
      p({ role: "alert", class: "failure" }, failure?.message),
      div(
        { class: "buttons" },
        button({ type: "button", onClick: () => box.current.close() }, working ? "Close" : "Cancel"),
        button({ class: "danger", disabled: working }, working ? "Working…" : verb),
      ),
    ),
  );
}

/**
 * A button that changes something, after a confirmation. `perform` is given a function that posts,
 * and says what came of it. What is confirmed is what was shown at the click, whatever comes later.
 */
export function Action(action) {
  const [asked, setAsked] = useState();
  const [outcome, setOutcome] = useState();
  return div(
    { class: "action" },
    span({ role: "status" }, outcome),
    button({ onClick: () => setAsked(action) }, `${action.verb}…`),
    asked && h(Confirmation, { ...asked, onDone: setOutcome, onClose: () => setAsked(undefined) }),
  );
}
