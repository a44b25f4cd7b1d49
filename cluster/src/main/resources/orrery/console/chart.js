// One figure over the last minutes.

import { tags, useEffect, useRef } from "./dom.js";
import { UNKNOWN } from "./format.js";

const { div, figcaption, figure, span } = tags;

const HEIGHT = 132;
const clock = new Intl.DateTimeFormat("sv-SE", { timeStyle: "medium" });
const color = (name) => () => getComputedStyle(document.querySelector(`.swatch.${name}`)).color;

function options(format, tone, width, point) {
  const axis = { stroke: color("dim"), grid: { stroke: color("line"), width: 1 }, ticks: { show: false } };
  return {
    width,
    height: HEIGHT,
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_, min, max) => [0, max > 0 ? max * 1.1 : 1] } },
    axes: [
      { ...axis, size: 26, space: 90, values: (_, times) => times.map((time) => clock.format(time * 1000)) },
      { ...axis, size: 64, space: 26, values: (_, values) => values.map(format) },
    ],
    series: [{}, { stroke: color(tone), fill: () => color(tone)().replace(")", ", 0.12)"), width: 2, points: { show: false } }],
    hooks: { setCursor: [(plot) => point(plot.cursor.idx, plot.data)] },
  };
}

/** The last of the values is now, and they lie `stepSeconds` apart. */
export function Chart({ title, values, stepSeconds, format, tone = "accent" }) {
  const box = useRef();
  const pointed = useRef();
  const plot = useRef();
  useEffect(() => {
    const point = (index, [times, all]) => {
      pointed.current.textContent = index == null ? "" : `${format(all[index])} at ${clock.format(times[index] * 1000)}`;
    };
    plot.current = new uPlot(options(format, tone, box.current.clientWidth, point), [[], []], box.current);
    const sizes = new ResizeObserver(([{ contentRect }]) => plot.current.setSize({ width: contentRect.width, height: HEIGHT }));
    sizes.observe(box.current);
    return () => {
      sizes.disconnect();
      plot.current.destroy();
    };
  }, []);
  useEffect(() => {
    const now = Date.now() / 1000;
    plot.current.setData([values.map((_, index) => now - (values.length - 1 - index) * stepSeconds), values]);
  }, [values]);
  const summary = values.length ? `latest ${format(values.at(-1))}, peak ${format(Math.max(...values))}` : UNKNOWN;
  return figure(
    figcaption(title, " ", span({ class: "note" }, summary), span({ class: "note", ref: pointed })),
    div({ class: "chart", ref: box, "aria-hidden": true }),
    // A canvas cannot read the style sheet's variables, so it takes its colors from these.
    ["dim", "line", tone].map((name) => span({ class: `swatch ${name}` })),
  );
}
