// Is the journal well, which projection lags or fails, and which durable messages are parked?

import { h, tags } from "./dom.js";
import { brief, count, duration, words } from "./format.js";
import { badge, choices, facts, heading, loaded, note, panel, table, time, warning } from "./parts.js";
import { usePolled } from "./poll.js";
import { submitTo, urlOf } from "./route.js";
import { Action, Unlock } from "./token.js";

const { a, button, code, details, div, form, input, label, summary } = tags;

const CONSEQUENCES = {
  pause: "It handles no more events until it is resumed.",
  resume: "It goes on from where it was paused.",
  skip: "It never sees the event that it fails on, so what it builds will lack that event.",
  rebuild: "It starts again from the first event, and repeats all its effects.",
  retry: "Its receiver is given it again.",
  discard: "It is removed for good, and its receiver never handles it. Its sender's commit stands.",
};

const actions = (names, what, topic, parameters) =>
  div(
    { class: "actions" },
    names.map((action) =>
      h(Action, {
        key: action,
        verb: words(action),
        question: `${words(action)} ${action === "skip" ? `an event of ${what}` : what}?`,
        consequence: CONSEQUENCES[action],
        perform: (post) => post(topic, { ...parameters, action }).then(() => "Done."),
      }),
    ),
  );

function steering({ name, state }, place) {
  const names = [state === "paused" ? "resume" : "pause", ...(state === "failing" ? ["skip"] : []), "rebuild"];
  return actions(names, `the projection ${name}`, "projection", { ...place, name });
}

const projectionTable = (projections, place) =>
  table(
    [
      ["Projection", (row) => [row.name, note(`of ${row.type}`)], "lead"],
      ["State", (row) => [badge(row.state), " ", row.failure], "prose"],
      ["Events behind", (row) => count(row.lag), "number"],
      ["Oldest", (row) => duration(row.lagMillis), "number"],
      ["Change", (row) => steering(row, place)],
    ],
    projections,
    (row) => row.name,
    "There are none.",
  );

const parkedTable = (parked, place) =>
  table(
    [
      ["For", (row) => [`${row.type}/${row.entity}`, note(`${brief(row.message)} from ${row.sender}`)], "lead"],
      ["Failure", (row) => row.failure, "prose"],
      ["Attempts", (row) => count(row.attempts), "number"],
      ["Stored", (row) => time(row.since), "when"],
      ["Change", ({ id }) => actions(["retry", "discard"], `the parked message ${id}`, "parked", { ...place, id })],
    ],
    parked,
    (row) => row.id,
    "None is parked.",
  );

function StoredEvents({ query }) {
  const { node, journal, type, id, from } = query;
  const columns = [
    ["Number", (event) => count(event.sequence)],
    ["Time", (event) => time(event.time), "when"],
    ["Event", (event) => event.name],
    ["Stored as", (event) => code(event.payload), "prose"],
  ];
  const polled = usePolled("events", { node, journal, type, id, from }, 10);
  if (polled.failure?.status === 401) return h(Unlock, { refusal: polled.failure });
  return loaded(polled, ({ events, snapshot, next }) => [
    table(columns, events, (event) => event.sequence, "It has no events."),
    next && a({ href: urlOf("journal", { ...query, from: next }) }, "See later events"),
    snapshot && details(summary("Its snapshot"), code(snapshot)),
  ]);
}

const reader = (place, query) =>
  panel(
    "What has an entity stored?",
    null,
    form(
      { class: "fields", key: `${query.type}/${query.id}`, onSubmit: submitTo("journal") },
      Object.entries(place).map(([name, value]) => input({ type: "hidden", name, value })),
      label("Type", input({ name: "type", required: true, defaultValue: query.type })),
      label("Id", input({ name: "id", required: true, defaultValue: query.id })),
      button("Read"),
    ),
    query.id && Number(query.journal ?? 1) === place.journal && div({ id: "events" }, h(StoredEvents, { query })),
  );

const journalView = (journal, place, query) => [
  panel(
    journal.database,
    badge(journal.problem ? "failing" : "up"),
    journal.problem && [warning(journal.problem), note("While the database does not answer, what follows is the last that was known.")],
    facts("totals", {
      Commits: count(journal.commits),
      "Failed commits": count(journal.failedCommits),
      "Commits waiting": count(journal.commitsWaiting),
      "Recoveries waiting": count(journal.recoveriesWaiting),
      "Durable messages": count(journal.waiting),
      Parked: count(journal.parkedCount),
    }),
  ),
  panel("Projections", null, div({ id: "projections" }, projectionTable(journal.projections, place))),
  panel(
    "Parked messages",
    journal.parkedCount > journal.parked.length && `the first ${count(journal.parked.length)}`,
    div({ id: "parked" }, parkedTable(journal.parked, place)),
  ),
  reader(place, query),
];

export function Journal({ view, query, health }) {
  const node = query.node ?? health.node;
  const nodes = health.nodes.filter((each) => !each.older).map(({ name }) => [name, name]);
  return [
    heading("Journal", note("Commits and recoveries are this node's; the rest is the database's.")),
    nodes.length > 1 && choices("Node", { view, query: { node } }, "node", nodes),
    loaded(usePolled("journal", { node }, 3), ({ journals }) =>
      journals.length
        ? journals.map((journal, index) => journalView(journal, { node, journal: index + 1 }, query))
        : note(`Node ${node} uses no journal.`),
    ),
  ];
}
