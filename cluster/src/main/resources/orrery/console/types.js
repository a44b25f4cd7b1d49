// Which type of service or message takes the time?

import { Chart } from "./chart.js";
import { h, tags } from "./dom.js";
import { UNKNOWN, brief, count, duration, percent, rate } from "./format.js";
import { choices, heading, loaded, note, panel, table } from "./parts.js";
import { usePolled } from "./poll.js";
import { urlOf } from "./route.js";

const { a, div, span } = tags;

const SPANS = [["1", "1 minute"], ["", "5 minutes"], ["10", "10 minutes"]];

/** A quantile is known only by the bounds of its bucket. */
function within(quantile) {
  if (!quantile) return UNKNOWN;
  return quantile.atMostMillis == null ? `> ${duration(quantile.overMillis)}` : `≤ ${duration(quantile.atMostMillis)}`;
}

function busyColumn(rows) {
  const most = Math.max(...rows.map((row) => row.busy));
  const bar = (row) => span({ class: "bar", style: { "--share": most > 0 ? row.busy / most : 0 } }, percent(row.busy));
  return ["Busy", bar, "number"];
}

const alarming = (number) => span({ class: number > 0 ? "failure" : "" }, count(number));

const typeTable = (types, query) =>
  table(
    [
      ["Type", ({ type }) => a({ href: urlOf("types", { ...query, type }) }, type), "lead"],
      busyColumn(types),
      ["Messages/s", (type) => rate(type.messagesPerSecond), "number"],
      ["Failures", (type) => alarming(type.failures), "number"],
      ["Restarts", (type) => alarming(type.restarts), "number"],
      ["Calls/s", (type) => rate(type.callsPerSecond), "number"],
      ["Call, median", (type) => within(type.callMedian), "number"],
      ["Call, p99", (type) => within(type.callP99), "number"],
      ["In mailbox, p99", (type) => within(type.waitP99), "number"],
      ["Services", ({ type, services }) => a({ href: urlOf("services", { text: type }) }, count(services)), "number"],
    ],
    types,
    (type) => type.type,
    "There are no figures yet. A node takes them every 5 s.",
  );

const messageTable = (messages) =>
  table(
    [
      ["Message", (row) => brief(row.message), "lead"],
      ["Handled by", (row) => row.type],
      busyColumn(messages),
      ["Failures", (row) => alarming(row.failures), "number"],
    ],
    messages,
    (row) => `${row.type} ${row.message}`,
    "No message has failed, or run long enough to be sampled.",
  );

export function Types({ view, query }) {
  const polled = usePolled("types", { minutes: query.minutes, type: query.type, node: query.node }, 5);
  return [
    heading(
      query.type ? `Type ${query.type}` : "Types",
      query.type && a({ href: urlOf(view, { ...query, type: "" }) }, "See all types"),
      choices("Time span", { view, query }, "minutes", SPANS),
    ),
    loaded(polled, ({ types, messages, series, stepSeconds }) => [
      div(
        { class: "panel charts" },
        h(Chart, { title: "Messages/s", values: series.messages, stepSeconds, format: rate }),
        h(Chart, { title: "Busy", values: series.busy, stepSeconds, format: percent }),
        h(Chart, { title: "Failures/s", values: series.failures, stepSeconds, format: rate, tone: "bad" }),
      ),
      panel("Services by type", "the busiest first", div({ id: "types" }, typeTable(types, query))),
      panel("Messages by type", "the busiest first", div({ id: "messages" }, messageTable(messages))),
      note("Busy is running time: 100% is one thread. It, the calls and the time in the mailbox are sampled."),
    ]),
  ];
}
