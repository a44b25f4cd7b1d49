// Is the cluster well? If not, what is the worst thing?

import { Chart } from "./chart.js";
import { h, tags } from "./dom.js";
import { count, plural, rate } from "./format.js";
import { eventTable } from "./history.js";
import { nodeState } from "./node.js";
import { orbit } from "./orbit.js";
import { badge, facts, heading, nodeLink, note, panel, serviceTable, table } from "./parts.js";
import { usePolled } from "./poll.js";
import { problemList } from "./problems.js";
import { urlOf } from "./route.js";

const { a, div, section } = tags;

const LATEST_EVENTS = 5;

function verdict({ problems, nodes }) {
  const critical = problems.filter((problem) => problem.severity === "critical").length;
  const warnings = problems.length - critical;
  const title = critical
    ? `The cluster is not well: ${plural(critical, "critical problem")}${warnings ? `, ${plural(warnings, "warning")}` : ""}`
    : warnings
      ? `The cluster is working, with ${plural(warnings, "warning")}`
      : "The cluster is well";
  const calm = `${plural(nodes.length, "node")} up, nothing stuck or unhosted, and nothing lost in the last minute.`;
  return section(
    { class: `panel verdict ${problems[0]?.severity ?? "well"}` },
    heading(title),
    problems.length ? problemList(problems) : note(calm),
  );
}

function totals(nodes) {
  const total = (figure) => {
    const known = nodes.map((node) => node[figure]).filter((value) => value != null);
    return known.length ? known.reduce((sum, value) => sum + value) : undefined;
  };
  return facts("totals", {
    Nodes: count(nodes.length),
    Services: count(total("services")),
    "Messages/s": rate(total("rate")),
    Backlog: count(total("backlog")),
    Stuck: count(total("stuck")),
    "Dead letters": count(total("deadLetters")),
  });
}

const nodeTable = (nodes) =>
  table(
    [
      ["Node", (node) => nodeLink(node.name), "lead"],
      ["State", (node) => [badge(nodeState(node)), node.older && [" ", badge("0.1.0")]]],
      ["Services", (node) => count(node.services), "number"],
      ["Messages/s", (node) => rate(node.rate), "number"],
      ["Backlog", (node) => count(node.backlog), "number"],
      ["Dead letters", (node) => count(node.deadLetters), "number"],
    ],
    nodes,
    (node) => `${node.name} ${node.address}`,
  );

export function Overview({ health }) {
  const types = usePolled("types", { minutes: 10 }, 5).data;
  const history = usePolled("history", { limit: LATEST_EVENTS }, 3).data;
  const chart = (title, series, tone) =>
    h(Chart, { title, values: types.series[series], stepSeconds: types.stepSeconds, format: rate, tone });
  return [
    verdict(health),
    totals(health.nodes),
    div(
      { class: "columns" },
      div(
        panel("Nodes", null, div({ id: "nodes" }, nodeTable(health.nodes))),
        panel(
          "Busiest services",
          "stuck ones first, then by backlog and busy time",
          div({ id: "services" }, serviceTable(health.busiest, "There are no services.")),
        ),
      ),
      div(
        panel(
          "Traffic",
          types?.unanswered.length > 0 && `the charts leave out ${plural(types.unanswered.length, "node")}`,
          orbit(health.nodes),
          types && [chart("Messages/s", "messages"), chart("Dead letters/s", "deadLetters", "bad")],
        ),
      ),
    ),
    history && panel("Latest events", a({ href: urlOf("history") }, "See the whole history"), eventTable(history.events)),
  ];
}
