// What was not delivered, to whom, and why?

import { tags } from "./dom.js";
import { brief, count } from "./format.js";
import { badge, choices, heading, loaded, nodeList, note, table, time } from "./parts.js";
import { usePolled } from "./poll.js";

const { div, p, span } = tags;

const groupTable = (groups) =>
  table(
    [
      ["Target", (group) => [group.target, note(brief(group.message))], "lead subject"],
      [
        "Reason",
        (group) => [
          p(span({ class: "badge bad" }, group.reason), " ", group.mayHaveArrived && badge("may have arrived")),
          group.detail,
        ],
        "prose",
      ],
      ["Kept", (group) => count(group.count), "number"],
      ["Latest", (group) => [time(group.lastTime), group.count > 1 && note("since ", time(group.time))], "when"],
      ["Found by", (group) => nodeList(group.nodes)],
    ],
    groups,
    (group) => [group.reason, group.target, group.message, group.detail, group.mayHaveArrived].join(" "),
    "None is kept.",
  );

export function DeadLetters({ view, query }) {
  const polled = usePolled("dead-letter-groups", { node: query.node, reason: query.reason }, 3);
  return [
    heading("Dead letters", note("Totals are since each node started. Each node keeps its last 100.")),
    loaded(polled, ({ counts, groups, more }) => {
      const reasons = Object.entries(counts).sort(([, some], [, others]) => others - some);
      const total = reasons.reduce((sum, [, each]) => sum + each, 0);
      return [
        choices("Reasons", { view, query }, "reason", [
          ["", `All: ${count(total)}`],
          ...reasons.map(([reason, each]) => [reason, `${reason}: ${count(each)}`]),
        ]),
        div({ class: "panel", id: "dead-letters" }, groupTable(groups)),
        more && note("These are the latest groups; choose a reason to see further back."),
      ];
    }),
  ];
}
