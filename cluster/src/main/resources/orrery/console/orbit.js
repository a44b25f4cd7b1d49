// The picture: nodes on a ring, and an arc for each direction of each link.

import { tags } from "./dom.js";
import { tint } from "./parts.js";

const { circle, ellipse, g, path, svg, text } = tags;

const RING = { x: 140, y: 84 };
const MAX_NAME = 13;
const MAX_NAMED = 8;

/** Pods of one Deployment differ in their last letters. */
const shorten = (name) => (name.length > MAX_NAME ? `${name.slice(0, 5)}…${name.slice(6 - MAX_NAME)}` : name);

function position(index, total) {
  const angle = (2 * Math.PI * index) / total + (total === 2 ? Math.PI : -Math.PI / 2);
  return total === 1 ? { x: 0, y: 0 } : { x: RING.x * Math.cos(angle), y: RING.y * Math.sin(angle) };
}

function planet(node, at, radius, named) {
  const state = node.error || node.stuck ? "troubled" : node.notReady ? "unready" : "";
  return g(
    { key: node.name, class: `planet ${state}`, style: tint(node.name), transform: `translate(${at.x} ${at.y})` },
    circle({ class: "halo", r: radius * 1.5 }),
    circle({ class: "body", r: radius }),
    named && text({ y: at.y < -1 ? -radius - 13 : radius + 23 }, shorten(node.name)),
  );
}

function arc(sender, link, from, to) {
  // Each arc bends to its own left, so the two directions lie apart.
  const bend = 16 / Math.hypot(to.x - from.x, to.y - from.y);
  const via = [(from.x + to.x) / 2 + (to.y - from.y) * bend, (from.y + to.y) / 2 - (to.x - from.x) * bend];
  const d = `M${from.x} ${from.y} Q${via.join(" ")} ${to.x} ${to.y}`;
  return g(
    { key: `${sender} ${link.member}`, class: `link ${link.state === "up" ? "" : "down"}`, style: tint(sender) },
    path({ class: "track", d }),
    link.rate >= 0.5 && path({ class: "dots", d, "stroke-width": 2 + Math.log10(1 + link.rate) }),
  );
}

export function orbit(nodes) {
  const places = new Map(nodes.map((node, index) => [node.name, position(index, nodes.length)]));
  const radius = Math.min(14, 210 / nodes.length);
  return svg(
    { id: "orbit", viewBox: "-200 -130 400 260", role: "img", "aria-label": "The nodes of the table, and their links" },
    ellipse({ class: "ring", rx: RING.x, ry: RING.y }),
    nodes.flatMap((node) =>
      node.links
        .filter((link) => places.has(link.member) && link.member !== node.name)
        .map((link) => arc(node.name, link, places.get(node.name), places.get(link.member))),
    ),
    nodes.map((node) => planet(node, places.get(node.name), radius, nodes.length <= MAX_NAMED)),
  );
}
