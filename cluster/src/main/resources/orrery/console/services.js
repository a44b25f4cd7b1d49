// Finds services on all nodes, by name, type or id.

import { h, tags } from "./dom.js";
import { count } from "./format.js";
import { choices, heading, loaded, note, panel, serviceTable } from "./parts.js";
import { whereabouts } from "./placement.js";
import { usePolled } from "./poll.js";

const { div } = tags;

const LIMITS = [["", "100"], ["1000", "1,000"]];

function Results({ view, query }) {
  // A search walks through every service of every node, so it is repeated seldom.
  const polled = usePolled("search", { text: query.text, limit: query.limit }, 10);
  return loaded(polled, ({ services, more, entity }) => [
    entity && panel("Where it lives", null, whereabouts(entity)),
    panel(
      "Matches",
      "exact names first, then stuck services, then by backlog",
      div({ id: "services" }, serviceTable(services, "No running service has that in its name, type or class, or as its id.")),
      more && note(`These are the first ${count(services.length)}. A longer text finds fewer.`),
      (more || query.limit) && choices("How many", { view, query }, "limit", LIMITS),
    ),
  ]);
}

export function Services({ view, query, health }) {
  if (query.text) return [heading(`Services that match “${query.text}”`), h(Results, { view, query })];
  return [
    heading("Services", note("Search above by name, type, class, id (130), handle (n2/130) or entity (cart/7).")),
    panel("The busiest", "stuck ones first, then by backlog and busy time", serviceTable(health.busiest, "There are no services.")),
  ];
}
