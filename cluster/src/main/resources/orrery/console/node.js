// One member: its state, its links and its busiest services.

import { h } from "./dom.js";
import { count, rate } from "./format.js";
import { badge, facts, heading, loaded, nodeLink, panel, serviceTable, table } from "./parts.js";
import { usePolled } from "./poll.js";
import { problemList } from "./problems.js";
import { Action } from "./token.js";

export const nodeState = (node) =>
  node.error ? "silent" : node.status === "leaving" ? "leaving" : node.notReady ? "unready" : "up";

const drain = (node) =>
  h(Action, {
    key: node,
    verb: "Drain",
    question: `Drain ${node}?`,
    consequence: "It turns unready and hands over its singletons and shards. Its other services run on. Only a restart undoes this.",
    async perform(post) {
      // The node waits a while before each answer, and the hand-over has its own deadlines.
      while (!(await post("drain", { node })).drained);
      return `Drained ${node}.`;
    },
  });

const linkTable = (links) =>
  table(
    [
      ["To", (link) => nodeLink(link.member), "lead"],
      ["State", (link) => badge(link.state)],
      ["Messages sent", (link) => count(link.messagesSent), "number"],
      ["Bytes sent", (link) => count(link.bytesSent), "number"],
      ["Resends", (link) => count(link.resends), "number"],
      ["Bytes queued", (link) => count(link.queuedBytes), "number"],
    ],
    links,
    (link) => link.member,
    "It is the only member.",
  );

export function Node({ query: { name }, health }) {
  const node = health.nodes.find((each) => each.name === name);
  const problems = health.problems.filter((problem) => problem.nodes.includes(name));
  return [
    heading(`Node ${name}`, badge(node ? nodeState(node) : "not a member"), node && drain(name)),
    problems.length > 0 && panel("Problems", null, problemList(problems)),
    node &&
      panel(
        "Facts",
        null,
        facts("facts", {
          Address: node.address,
          Roles: node.roles.join(", ") || "none",
          Release: node.older ? "0.1.0, which keeps no history and no figures by type" : null,
          "Unready because": node.notReady,
          Services: count(node.services),
          "Messages/s": rate(node.rate),
          Backlog: count(node.backlog),
          "Dead letters": count(node.deadLetters),
        }),
      ),
    loaded(usePolled("summary", { node: name }, 2), ({ busiest, links }) => [
      panel("Busiest services", null, serviceTable(busiest, "It has no services.")),
      panel("Links", null, linkTable(links)),
    ]),
  ];
}
