// The picture: nodes on a ring, and an arc for each direction of each link.

const RING = { x: 215, y: 160 };
const MAX_NODES_WITH_LINK_RATES = 5;

function shape(tag, className, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  made.setAttribute("class", className);
  made.append(...children);
  return made;
}

function placed(target, attributes) {
  Object.entries(attributes).forEach(([name, value]) => target.setAttribute(name, value));
  return target;
}

function position(index, total) {
  const angle = (2 * Math.PI * index) / total + (total === 2 ? Math.PI : -Math.PI / 2);
  return total === 1 ? { x: 0, y: 0 } : { x: RING.x * Math.cos(angle), y: RING.y * Math.sin(angle) };
}

function planet(node, at, radius) {
  const figures = node.error
    ? "no answer"
    : `${count(node.services)} services · ${node.stuck ? `${node.stuck} stuck` : `backlog ${count(node.backlog)}`}`;
  const state = node.status === "leaving" ? " (leaving)" : node.notReady ? " (unready)" : "";
  const name = node.name.length > 22 ? `${node.name.slice(0, 21)}…` : node.name;
  const top = at.y < -1 ? -radius - 32 : radius + 27;
  const group = shape(
    "g",
    `planet ${state || node.error ? "unready" : ""} ${node.error || node.stuck ? "troubled" : ""}`,
    shape("title", "", [node.name, node.address, ...node.roles, node.notReady ?? ""].join("\n").trim()),
    placed(shape("circle", "halo"), { r: radius + 8 }),
    placed(shape("circle", "body"), { r: radius }),
    placed(shape("text", "rate", node.error ? "?" : count(node.rate)), { y: 5 }),
    placed(shape("text", "name", name + state), { y: top }),
    placed(shape("text", "figures", figures), { y: top + 18 }),
  );
  return placed(tinted(group, node.name), { transform: `translate(${at.x} ${at.y})` });
}

function arc(sender, link, from, to, labelled) {
  // Each arc bends to its own left, so the two directions lie apart.
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const aside = (distance) => ({
    x: (from.x + to.x) / 2 + ((to.y - from.y) / length) * distance,
    y: (from.y + to.y) / 2 - ((to.x - from.x) / length) * distance,
  });
  const bend = aside(26);
  const d = `M${from.x} ${from.y} Q${bend.x} ${bend.y} ${to.x} ${to.y}`;
  const group = shape(
    "g",
    `link ${link.state === "up" ? "" : "down"}`,
    shape("title", "", `${sender} to ${link.member}: ${link.state}, ${count(link.rate)} messages/s, ${count(link.byteRate)} bytes/s`),
    placed(shape("path", "track"), { d }),
  );
  if (link.rate >= 0.5) {
    const dots = placed(shape("path", "dots"), { d, "stroke-width": 2.5 + Math.log10(1 + link.rate) });
    // Keeps the dots in step with those that the last picture had.
    dots.style.animationDelay = `-${Math.round(performance.now())}ms`;
    group.append(dots);
    if (labelled) {
      const { x, y } = aside(38);
      group.append(placed(shape("text", "flow", count(link.rate)), { x, y: y + 4 }));
    }
  }
  return tinted(group, sender);
}

function drawOrbit(nodes) {
  const places = new Map(nodes.map((node, index) => [node.name, position(index, nodes.length)]));
  const radius = Math.min(34, 340 / nodes.length);
  const labelled = nodes.length <= MAX_NODES_WITH_LINK_RATES;
  byId("planets").replaceChildren(...nodes.map((node) => planet(node, places.get(node.name), radius)));
  byId("links").replaceChildren(
    ...nodes.flatMap((node) =>
      node.links
        .filter((link) => places.has(link.member) && link.member !== node.name)
        .map((link) => arc(node.name, link, places.get(node.name), places.get(link.member), labelled)),
    ),
  );
}

