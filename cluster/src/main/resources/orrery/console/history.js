// What happened?

import { tags } from "./dom.js";
import { count, words } from "./format.js";
import { badge, choices, heading, loaded, nodeList, note, table, time } from "./parts.js";
import { usePolled } from "./poll.js";

const { div } = tags;

const KINDS = {
  members: "JOINED,LEAVING,LEFT,DOWN",
  placement: "SUSPENDED,RESUMED,TAKEN_OVER,HANDED_OVER,LEASE_LOST,CHARTER",
  services: "RESTARTED,FAILED,STUCK",
  operators: "OPERATOR",
};

export const eventTable = (events) =>
  table(
    [
      ["Time", (event) => time(event.lastTime), "when"],
      ["Event", (event) => badge(words(event.kind))],
      ["Of", (event) => event.subject, "subject"],
      ["Cause", (event) => [event.cause, event.count > 1 && note(`${count(event.count)} times since `, time(event.time))], "prose"],
      ["Seen by", (event) => nodeList(event.nodes)],
    ],
    events,
    (event) => [event.kind, event.subject, event.cause, event.time].join(" "),
    "Nothing of this kind has happened.",
  );

export function History({ view, query }) {
  const polled = usePolled("history", { kinds: KINDS[query.show], node: query.node, limit: 300 }, 3);
  const options = [["", "All"], ...Object.keys(KINDS).map((name) => [name, words(name)])];
  return [
    heading("History", choices("Kinds of event", { view, query }, "show", options)),
    loaded(polled, ({ events, more }) => [
      div({ class: "panel", id: "history" }, eventTable(events)),
      note(more && "These are the latest; choose a kind to see further back. ", "Each node keeps its last 100 events of each kind, while it runs."),
    ]),
  ];
}
