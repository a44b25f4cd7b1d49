// Turns the totals of two answers about the cluster's health into rates.

/** Each node and busy service gets a `rate` a second, if both answers have it. */
export function withRates(health, before) {
  const rates = new Map();
  const nodes = health.nodes.map((node) => {
    const old = before?.nodes.find((other) => other.name === node.name && other.address === node.address);
    const seconds = (node.clockMillis - old?.clockMillis) / 1000;
    const rate = (now, then) => (seconds > 0 && now >= then ? (now - then) / seconds : undefined);
    rates.set(node.name, rate);
    return {
      ...node,
      rate: rate(node.handled, old?.handled),
      links: (node.links ?? []).map((link) => ({
        ...link,
        rate: rate(link.messagesSent, old?.links?.find((other) => other.member === link.member)?.messagesSent),
      })),
    };
  });
  const busiest = health.busiest.map((service) => {
    const old = before?.busiest.find((other) => other.node === service.node && other.id === service.id);
    return { ...service, rate: rates.get(service.node)?.(service.handled, old?.handled) };
  });
  return { ...health, nodes, busiest };
}
