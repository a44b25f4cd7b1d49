// What is this service doing?

import { h, tags } from "./dom.js";
import { brief, count, duration, plural } from "./format.js";
import { badge, facts, heading, loaded, nodeLink, note, panel, serviceLink } from "./parts.js";
import { usePolled } from "./poll.js";
import { urlOf } from "./route.js";
import { Action } from "./token.js";

const { a, div, li, p, pre, ul } = tags;

/** The frames of a stack that are not the application's. */
const PLUMBING = /^(java\.|jdk\.|dev\.orrery\.internal\.)/;

/** A label ends in its handle, as in "mailer (n1/12)". A family is on one node. */
function relative(node, label) {
  const id = label.match(/\/(\d+)\)$/)?.[1];
  return id ? serviceLink({ node, id }, label) : label;
}

const callee = (call) => a({ href: urlOf("services", { text: call.replace(/^(call|send) to /, "") }) }, call);

const list = (items, total, draw) => [
  ul({ class: "plain" }, items.map((item) => li(draw(item)))),
  total > items.length && note(`These are ${count(items.length)} of ${count(total)}.`),
];

const task = ({ thread, state, waitingFor, stack }) => [
  p(badge(state), ` on thread ${thread}`, waitingFor && `, for ${waitingFor}`),
  stack.length > 0 && pre({ class: "stack" }, stack.map((frame) => div({ class: PLUMBING.test(frame) ? "" : "own" }, frame))),
];

const stop = (service, title) =>
  h(Action, {
    key: `${service.node}/${service.id}`,
    verb: "Stop",
    question: `Stop ${title} on ${service.node}?`,
    consequence:
      "It stops after its current message, and its backlog becomes dead letters. A singleton starts again, and so does an entity at its next message.",
    async perform(post) {
      const { stopped } = await post("stop", { node: service.node, id: service.id });
      return stopped ? "Stopped." : "It will stop when its current message is done.";
    },
  });

function details(detail) {
  const { service, children, tasks, pendingCalls } = detail;
  return div(
    { class: "columns" },
    div(
      panel(
        "Now",
        detail.handling && `handling ${detail.handling}`,
        tasks.length ? list(tasks, detail.taskCount, task) : note("It is handling no message."),
      ),
      panel("Pending calls", null, pendingCalls.length ? list(pendingCalls, 0, callee) : note("No task waits in a call.")),
      panel(
        "Family",
        null,
        facts("facts", {
          Parent: detail.parent ? relative(service.node, detail.parent) : "none",
          Children: children.length ? list(children, detail.childCount, (child) => relative(service.node, child)) : "none",
        }),
      ),
    ),
    div(
      panel(
        "Facts",
        null,
        facts("facts", {
          Handle: [nodeLink(service.node), `/${service.id}`],
          Backlog: `${plural(service.backlog, "message")}${detail.capacity ? `, of at most ${count(detail.capacity)}` : ""}`,
          Stashed: count(detail.stashed),
          Handled: count(service.handled),
          Busy: duration(service.busyMillis),
          Protocol: service.protocol,
          Class: detail.type,
          Dispatcher: service.dispatcher,
        }),
      ),
    ),
  );
}

export function Service({ query: { node, id, name } }) {
  const polled = usePolled("service", { node, id, name }, name ? 5 : 1);
  const service = polled.data?.service;
  const title = service ? (service.name ?? brief(service.protocol)) : (name ?? `${node}/${id}`);
  const state = polled.failure?.status === 404 ? "gone" : service?.state;
  return [heading(title, state && badge(state), service && stop(service, title)), loaded(polled, details)];
}
