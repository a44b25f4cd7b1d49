// The forms that ask for the token: to read a port beyond loopback, and to change something.

import { keepToken, request, token } from "./api.js";
import { tags, useRef, useState } from "./dom.js";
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

/**
 * A button that changes something, after a confirmation. `perform` is given a function that posts,
 * and says what came of it.
 */
export function Action({ verb, question, consequence, perform }) {
  const box = useRef();
  const [state, setState] = useState({});
  const needsToken = !token.use() || state.failure?.status === 401;
  async function submit(event) {
    event.preventDefault();
    const secret = typedToken(event) ?? token.get();
    setState({ ...state, working: true });
    try {
      const outcome = await perform((topic, parameters) => request("POST", topic, parameters, secret));
      if (secret !== token.get()) keepToken(secret);
      setState({ outcome });
      box.current?.close();
    } catch (failure) {
      setState({ failure });
    }
  }
  return div(
    { class: "action" },
    span({ role: "status" }, state.outcome),
    button({ onClick: () => box.current.showModal() }, `${verb}…`),
    dialog(
      { ref: box, "aria-label": question },
      form(
        { onSubmit: submit },
        h2(question),
        p(consequence),
        needsToken && tokenField(),
        p({ role: "alert", class: "failure" }, state.failure?.message),
        div(
          { class: "buttons" },
          button({ type: "button", onClick: () => box.current.close() }, state.working ? "Close" : "Cancel"),
          button({ class: "danger", disabled: state.working }, state.working ? "Working…" : verb),
        ),
      ),
    ),
  );
}
