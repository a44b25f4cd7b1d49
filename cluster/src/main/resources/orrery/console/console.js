const PERIOD_MILLIS = 1000;
const TIMEOUT_MILLIS = 10000;
const SERVICE_ROWS = 13;
const DEAD_LETTER_ROWS = 6;

/** A node's summary, with what its totals have grown by each second since the one before. */
function withRates(node, before) {
  const seconds = (node.clockMillis - before?.clockMillis) / 1000;
  const rate = (now, then) => (seconds > 0 && now >= then ? (now - then) / seconds : 0);
  return {
    ...node,
    rate: rate(node.handled, before?.handled),
    links: (node.links ?? []).map((link) => {
      const old = before?.links?.find((other) => other.member === link.member);
      return {
        ...link,
        rate: rate(link.messagesSent, old?.messagesSent),
        byteRate: rate(link.bytesSent, old?.bytesSent),
      };
    }),
    busiest: (node.busiest ?? []).map((service) => {
      const old = before?.busiest?.find((other) => other.id === service.id);
      return { ...service, rate: old && rate(service.handled, old.handled) };
    }),
  };
}

function fillTable(id, rows, whenEmpty) {
  const none = element("td", "dim", whenEmpty);
  none.colSpan = 5;
  byId(id).replaceChildren(...(rows.length ? rows : [[none]]).map((cells) => element("tr", "", ...cells)));
}

function showTotals(nodes) {
  const totals = {
    Nodes: nodes.length,
    Services: sum(nodes, (node) => node.services),
    "Messages/s": sum(nodes, (node) => node.rate),
    "Link bytes/s": sum(nodes.flatMap((node) => node.links), (link) => link.byteRate),
    Backlog: sum(nodes, (node) => node.backlog),
    "Dead letters": sum(nodes, (node) => node.deadLetters),
  };
  byId("totals").replaceChildren(
    ...Object.entries(totals).map(([name, value]) =>
      element("div", "", element("dt", "", name), element("dd", "", count(value))),
    ),
  );
}

function showServices(nodes) {
  const rows = nodes
    .flatMap((node) => node.busiest)
    .sort((a, b) => b.backlog - a.backlog || b.busyMillis - a.busyMillis || b.handled - a.handled)
    .slice(0, SERVICE_ROWS)
    .map((service) => [
      titled(
        element("td", "wide", service.name ?? brief(service.protocol)),
        `${service.name ?? ""}\n${service.protocol} on ${service.dispatcher}`.trim(),
      ),
      tinted(element("td", "node", `${service.node}/${service.id}`), service.node),
      element("td", service.state, service.state),
      element("td", "number", count(service.backlog)),
      element("td", "number", service.rate === undefined ? "–" : count(service.rate)),
      element("td", "number", `${(service.busyMillis / 1000).toFixed(1)} s`),
    ]);
  fillTable("services", rows, "No services.");
}

function holderBadge(holder, suffix) {
  return holder === null
    ? element("span", "bad", `vacant${suffix}`)
    : tinted(element("span", "node", holder + suffix), holder);
}

function hostedBlock({ name, singleton, holders }) {
  const heading = element("h3", "", name, element("small", "", singleton ? "singleton" : `${holders.length} shards`));
  if (singleton) {
    heading.append(element("small", "", holderBadge(holders[0], "")));
    return [heading];
  }
  const cells = holders.map((holder, shard) =>
    titled(
      holder === null ? element("i", "vacant") : tinted(element("i", ""), holder),
      `Shard ${shard}: ${holder ?? "vacant"}`,
    ),
  );
  const legend = [...new Set(holders)]
    .sort()
    .map((holder) => holderBadge(holder, `: ${holders.filter((other) => other === holder).length}`));
  return [
    heading,
    element("div", holders.length > 256 ? "shards many" : "shards", ...cells),
    element("p", "legend", ...legend),
  ];
}

function showPlacement({ voters, absentVoters, hosted }) {
  const names = voters.map((voter) => (absentVoters.includes(voter) ? `${voter} (absent)` : voter));
  byId("voters").textContent = `voters: ${names.join(", ")}`;
  byId("placement").replaceChildren(
    ...(hosted.length ? hosted.flatMap(hostedBlock) : [element("p", "dim", "No singletons or entities.")]),
  );
}

function showDeadLetters(nodes) {
  const rows = nodes
    .flatMap((node) => node.recentDeadLetters ?? [])
    .sort((a, b) => Date.parse(b.time) - Date.parse(a.time))
    .slice(0, DEAD_LETTER_ROWS)
    .map((letter) => [
      titled(element("td", "dim", new Date(letter.time).toLocaleTimeString("en-GB")), letter.time),
      tinted(element("td", "node", letter.node), letter.node),
      element("td", "bad", letter.reason),
      titled(element("td", "", brief(letter.message)), `${letter.message}\nfor ${letter.recipient}`),
      titled(element("td", "wide dim", letter.detail), letter.detail),
    ]);
  fillTable("dead-letters", rows, "None.");
}

function show(overview, before) {
  const earlier = (node) => before?.nodes.find((other) => other.name === node.name && other.address === node.address);
  const nodes = overview.nodes.map((node) => withRates(node, earlier(node)));
  const problems = [
    ...nodes.flatMap((node) => node.error ?? []),
    ...overview.placement.problems.map((problem) => `Cannot host: ${problem}`),
  ];
  document.title = `${overview.cluster} · Orrery`;
  byId("cluster").textContent = overview.cluster;
  byId("problems").replaceChildren(...problems.map((problem) => element("li", "", problem)));
  drawOrbit(nodes);
  showTotals(nodes);
  showServices(nodes);
  showPlacement(overview.placement);
  showDeadLetters(nodes);
}

function showStatus(live, text) {
  document.body.classList.toggle("stale", !live);
  byId("status").textContent = text;
}

async function poll(before) {
  let overview = before;
  try {
    // Not a relative URL, which would keep a password that the page's own has, and be refused.
    const url = new URL("api/overview", location.origin + location.pathname);
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    const body = await response.json();
    if (!response.ok) {
      throw new Error(body.error);
    }
    overview = body;
    show(overview, before);
    showStatus(true, `live from ${overview.nodes.find((node) => node.self)?.name}`);
  } catch (error) {
    showStatus(false, `No answer: ${error.message}`);
  }
  setTimeout(poll, PERIOD_MILLIS, overview);
}

poll();
