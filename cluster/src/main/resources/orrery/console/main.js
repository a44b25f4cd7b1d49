// The frame around the views: search, navigation, and how fresh the facts are.

import { keepToken, token } from "./api.js";
import { DeadLetters } from "./dead-letters.js";
import { h, render, tags, useEffect, useRef } from "./dom.js";
import { plural } from "./format.js";
import { History } from "./history.js";
import { Journal } from "./journal.js";
import { Node } from "./node.js";
import { Overview } from "./overview.js";
import { heading, loaded, time } from "./parts.js";
import { Placement } from "./placement.js";
import { paused, selecting, useNow, usePolled } from "./poll.js";
import { withRates } from "./rates.js";
import { route, submitTo, urlOf } from "./route.js";
import { Service } from "./service.js";
import { Services } from "./services.js";
import { SignIn } from "./token.js";
import { Types } from "./types.js";

const { a, button, div, form, header, input, main, nav, p, span } = tags;

const LATE_MILLIS = 3000;

const VIEWS = new Map([
  ["", { tab: "Overview", draw: Overview }],
  ["services", { tab: "Services", draw: Services }],
  ["types", { tab: "Types", draw: Types }],
  ["history", { tab: "History", draw: History }],
  ["placement", { tab: "Placement", draw: Placement }],
  ["journal", { tab: "Journal", draw: Journal }],
  ["dead-letters", { tab: "Dead letters", draw: DeadLetters }],
  ["service", { draw: Service }],
  ["node", { draw: Node }],
]);

function Freshness({ polled }) {
  const now = useNow();
  const isPaused = paused.use();
  const held = selecting.use() ? "Paused while text is selected" : isPaused && "Paused";
  // Nothing was asked while the page was held or hidden, so no answer was late.
  const askingSince = useRef(0);
  if (held || document.hidden) askingSince.current = now;
  const late = !held && (polled.failure || now - Math.max(polled.time, askingSince.current) > LATE_MILLIS);
  const state = held || (late ? `No answer from ${polled.data.node}` : `Live from ${polled.data.node}`);
  return div(
    { id: "status", class: held ? "held" : late ? "late" : "live" },
    p(span({ role: "status" }, state), span({ class: "note" }, "last updated at ", time(polled.time))),
    button({ onClick: () => paused.set(!isPaused) }, isPaused ? "Resume" : "Pause"),
  );
}

const searchForm = (text) =>
  form(
    { role: "search", key: text, onSubmit: submitTo("services") },
    input({
      type: "search",
      name: "text",
      defaultValue: text,
      "aria-label": "Search all nodes",
      placeholder: "Name, type or id",
    }),
    button("Search"),
  );

const tabs = (view, problems) =>
  nav(
    { class: "tabs", "aria-label": "Views" },
    [...VIEWS].map(
      ([name, { tab }]) =>
        tab &&
        a(
          { href: urlOf(name), "aria-current": name === view ? "page" : undefined },
          tab,
          name === "" && problems.length > 0 && span({ class: `count ${problems[0].severity}` }, problems.length),
        ),
    ),
  );

function Console() {
  const { view, query } = route.use();
  const polled = usePolled("health", {}, 1);
  const health = polled.data && withRates(polled.data, polled.before);
  const refused = polled.failure?.status === 401;
  const shown = useRef(view);
  useEffect(() => {
    const trouble = health?.problems.length && plural(health.problems.length, "problem");
    document.title = [trouble, VIEWS.get(view)?.tab, health?.cluster, "Orrery"].filter(Boolean).join(" · ");
    if (shown.current !== view) {
      shown.current = view;
      scrollTo(0, 0);
      document.querySelector("h1")?.focus({ preventScroll: true });
    }
  });
  const draw = VIEWS.get(view)?.draw ?? (() => heading("There is no such view"));
  const open = health && !refused;
  return [
    header(
      a({ class: "brand", href: urlOf("") }, "Orrery ", span(open && health.cluster)),
      open && searchForm(view === "services" ? (query.text ?? "") : ""),
      open && h(Freshness, { polled }),
      token.use() && !refused && button({ onClick: () => keepToken("") }, "Forget token"),
      open && tabs(view, health.problems),
    ),
    main(refused ? h(SignIn, { refusal: polled.failure }) : loaded(polled, () => h(draw, { view, query, health }))),
  ];
}

render(h(Console), document.getElementById("console"));
