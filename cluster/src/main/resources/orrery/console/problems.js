// What is wrong, worst first, each with the way to its cause.

import { tags } from "./dom.js";
import { words } from "./format.js";
import { badge, nodeList } from "./parts.js";
import { urlOf } from "./route.js";

const { a, div, li, ol, p } = tags;

function wayToCause({ kind, nodes: [node], service }) {
  if (service != null) return [kind === "stuck" ? "See its stack" : "See the service", urlOf("service", { node, id: service })];
  switch (kind) {
    case "cannot_host":
    case "unhosted":
    case "voters":
      return ["See placement", urlOf("placement", { node })];
    case "journal":
    case "projection":
    case "parked":
    case "lag":
      return ["See the journal", urlOf("journal", { node })];
    case "dead_letters":
      return ["See dead letters", urlOf("dead-letters")];
    case "down":
      return ["See the history", urlOf("history", { show: "members" })];
    case "failures":
      return ["See the history", urlOf("history", { show: "services" })];
    default:
      return ["See the node", urlOf("node", { name: node })];
  }
}

export const problemList = (problems) =>
  ol(
    { id: "problems" },
    problems.map((problem) => {
      const [text, href] = wayToCause(problem);
      return li(
        { class: problem.severity },
        badge(words(problem.severity)),
        div(p(problem.text), problem.nodes.length > 1 && nodeList(problem.nodes)),
        a({ href }, text),
      );
    }),
  );
