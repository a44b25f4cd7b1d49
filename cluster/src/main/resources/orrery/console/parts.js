// What several views are made of.

import { tags } from "./dom.js";
import { brief, count, duration, hue, moment, plural, rate } from "./format.js";
import { urlOf } from "./route.js";

const { a, dd, details, div, dl, dt, h1, h2, li, nav, p, section, span, summary } = tags;
const { table: tableTag, tbody, td, th, thead, time: timeTag, tr, ul } = tags;

const TONES = {
  good: ["up", "busy", "running", "joined", "resumed"],
  bad: ["stuck", "down", "silent", "critical", "failing", "failed", "suspended", "lease lost", "vacant"],
  warn: ["warning", "starting", "restarting", "restarted", "stopping", "leaving", "unready", "paused", "taken over"],
};
const NODES_NAMED = 4;

export const heading = (title, ...beside) => div({ class: "heading" }, h1({ tabindex: -1 }, title), ...beside);
export const note = (...text) => p({ class: "note" }, ...text);
export const warning = (text) => p({ class: "notice" }, text);
export const time = (when) => timeTag({ datetime: new Date(when).toISOString() }, moment(when));
export const tint = (node) => ({ "--hue": hue(node) });

export const panel = (title, hint, ...content) =>
  section({ class: "panel" }, div({ class: "heading" }, h2(title), hint && note(hint)), ...content);

export function badge(word) {
  const tone = Object.keys(TONES).find((each) => TONES[each].includes(word.toLowerCase()));
  return span({ class: `badge ${tone ?? ""}` }, word);
}

export const nodeLink = (node) => a({ class: "node", style: tint(node), href: urlOf("node", { name: node }) }, node);

export function nodeList(nodes) {
  const all = ul({ class: "inline" }, nodes.map((node) => li({ key: node }, nodeLink(node))));
  return nodes.length > NODES_NAMED ? details(summary(plural(nodes.length, "node")), all) : all;
}

export const serviceLink = (service, text = service.name ?? brief(service.protocol)) =>
  a({ href: urlOf("service", { node: service.node, id: service.id }) }, text);

/** Pairs of a name and a value. Those without a value are left out. */
export const facts = (className, pairs) =>
  dl(
    { class: className },
    Object.entries(pairs).map(([name, value]) => value != null && div({ key: name }, dt(name), dd(value))),
  );

/** Links that set one parameter of a view. Each choice is a pair of a value and its text. */
export const choices = (label, { view, query }, parameter, options) =>
  nav(
    { class: "choices", "aria-label": label },
    options.map(([value, text]) =>
      a(
        { href: urlOf(view, { ...query, [parameter]: value }), "aria-current": (query[parameter] ?? "") === value },
        text,
      ),
    ),
  );

/** A column is [title, cell of a row, class]. On a narrow screen each row becomes a card. */
export function table(columns, rows, keyOf, whenEmpty) {
  if (rows.length === 0) return note(whenEmpty);
  return tableTag(
    thead(tr(columns.map(([title, , kind]) => th({ scope: "col", class: kind }, title)))),
    tbody(
      rows.map((row) =>
        tr({ key: keyOf(row) }, columns.map(([title, cell, kind]) => td({ class: kind, "data-label": title }, cell(row)))),
      ),
    ),
  );
}

export const serviceTable = (services, whenEmpty) =>
  table(
    [
      ["Service", (service) => serviceLink(service), "lead"],
      ["Handle", (service) => [nodeLink(service.node), `/${service.id}`], "handle"],
      ["State", (service) => badge(service.state)],
      ["Backlog", (service) => count(service.backlog), "number"],
      services.some((service) => "rate" in service)
        ? ["Messages/s", (service) => rate(service.rate), "number"]
        : ["Handled", (service) => count(service.handled), "number"],
      ["Busy", (service) => duration(service.busyMillis), "number"],
    ],
    services,
    (service) => `${service.node}/${service.id}`,
    whenEmpty,
  );

/** What is polled, once it has come, under a word on whatever is missing from it. */
export function loaded({ data, failure, time: when }, draw) {
  return [
    failure && warning([`${failure.message}.`, data && [" What follows is from ", time(when), "."]]),
    data?.unanswered?.length > 0 &&
      details(
        { class: "notice" },
        summary(`This leaves out ${plural(data.unanswered.length, "node")}`),
        ul(data.unanswered.map((why) => li(why))),
      ),
    data ? draw(data) : !failure && note("Loading…"),
  ];
}
