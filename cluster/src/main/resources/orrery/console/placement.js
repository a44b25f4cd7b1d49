// Where does this entity live, and why is this shard not hosted?

import { h, tags } from "./dom.js";
import { count, plural, ranges } from "./format.js";
import { badge, facts, heading, loaded, nodeLink, nodeList, note, panel, serviceLink, table, tint, warning } from "./parts.js";
import { usePolled } from "./poll.js";
import { submitTo, urlOf } from "./route.js";

const { a, button, details, div, form, i, input, label, li, option, select, summary, ul } = tags;

const MANY_SHARDS = 256;

export const whereabouts = ({ type, id, shard, shards, holder, why, service }) =>
  facts("facts", {
    Entity: `${type}/${id}`,
    Shard: `${shard}, of ${count(shards)}`,
    Node: holder ? nodeLink(holder) : badge("vacant"),
    "Not served because": why || null,
    Service: service
      ? [serviceLink(service, `${service.node}/${service.id}`), " ", badge(service.state)]
      : why ? null : "It is not running. Its next message starts it.",
  });

const Whereabouts = ({ type, id }) => loaded(usePolled("entity", { type, id }, 5), whereabouts);

const finder = (types, query) =>
  panel(
    "Where does an entity live?",
    null,
    form(
      { class: "fields", key: `${query.type}/${query.id}`, onSubmit: submitTo("placement") },
      label("Type", select({ name: "type" }, types.map(({ name }) => option({ value: name, defaultSelected: name === query.type }, name)))),
      label("Id", input({ name: "id", required: true, defaultValue: query.id })),
      button("Find"),
    ),
    query.id && div({ id: "entity" }, h(Whereabouts, query)),
  );

const unhostedTable = (unhosted) =>
  table(
    [
      ["Name", (row) => row.name, "lead"],
      ["Shards", (row) => (row.singleton ? "singleton" : ranges(row.shards))],
      ["State", (row) => badge(row.state)],
      ["Why", (row) => row.why, "prose"],
    ],
    unhosted,
    (row) => [row.name, row.state, row.why].join(" "),
  );

const holderName = (holder) => (holder === null ? badge("vacant") : nodeLink(holder));

function shardMap({ name, holders }) {
  const byHolder = [...Map.groupBy(holders.keys(), (shard) => holders[shard])].sort();
  const cell = (holder) => i(holder === null ? { class: "vacant" } : { style: tint(holder) });
  return panel(
    name,
    plural(holders.length, "shard"),
    div({ class: `shards ${holders.length > MANY_SHARDS ? "many" : ""}`, "aria-hidden": true }, holders.map(cell)),
    ul({ class: "inline" }, byHolder.map(([holder, shards]) => li(holderName(holder), `: ${count(shards.length)}`))),
    details(
      summary(`Which shards of ${name} are where`),
      ul({ class: "plain" }, byHolder.map(([holder, shards]) => li(holderName(holder), `: ${ranges(shards)}`))),
    ),
  );
}

const singletonTable = (singletons) =>
  table(
    [
      ["Singleton", ({ name }) => a({ href: urlOf("service", { name }) }, name), "lead"],
      ["Node", ({ holders }) => holderName(holders[0])],
    ],
    singletons,
    ({ name }) => name,
    "There are none.",
  );

const voting = ({ voters, absentVoters, charter }) =>
  facts("facts", {
    Voters: voters.join(", ") || "none",
    Absent: absentVoters.length ? absentVoters.join(", ") : null,
    Charter: charter ? `epoch ${charter.epoch}${charter.challenged ? ", challenged" : ""}` : null,
    "Changing to": charter?.next.length ? nodeList(charter.next) : null,
    "The arbiter fails": charter?.arbiterProblem,
  });

export function Placement({ query, health }) {
  return [
    heading("Placement", note("as ", nodeLink(query.node ?? health.node), " sees it")),
    loaded(usePolled("shards", { node: query.node }, 2), (placement) => {
      const types = placement.hosted.filter((hosted) => !hosted.singleton);
      return [
        placement.problems.map((problem) => warning(`This node cannot host: ${problem}`)),
        placement.unhosted?.length > 0 && panel("Not served", null, div({ id: "unhosted" }, unhostedTable(placement.unhosted))),
        div(
          { class: "columns" },
          div(types.length ? [finder(types, query), types.map(shardMap)] : panel("Entities", null, note("No node hosts any."))),
          div(
            panel("Voting", null, voting(placement)),
            panel("Singletons", null, singletonTable(placement.hosted.filter((hosted) => hosted.singleton))),
          ),
        ),
      ];
    }),
  ];
}
