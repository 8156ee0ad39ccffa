// What the colours, shapes and patterns mean. Only those that this run has are listed.
import { byId, html, svg } from "./dom.js";
import { CUT_SHORT_SHAPE } from "./timeline_rows.js";
import { MESSAGE_KINDS } from "./traffic.js";
import { amountText } from "./words.js";
/** @import { Pool } from "./pool.js" */
/** @import { Stage } from "./stage.js" */

const SWATCH = "m-8-7h16v14h-16z";

/**
 * @param {string} look
 * @param {string} shape Drawn from its centre.
 * @param {string} text
 */
function legendEntry(look, shape, text) {
  const icon = svg("svg", { viewBox: "-9 -9 18 18", "aria-hidden": "true" }, svg("path", { class: look, d: `M0 0${shape}` }));
  return html("span", {}, icon, text);
}

/** @param {Stage} stage */
function colourEntries(stage) {
  /** @type {Map<string, {look: string, name: string, runs: number[]}>} */
  const entries = new Map();
  stage.pools.forEach((pool, side) =>
    pool.side.colourings[stage.colouring].forEach(({ name, runs }, category) => {
      const look = stage.colourOf(pool, category);
      const entry = entries.get(look + name) ?? { look, name, runs: stage.pools.map(() => 0) };
      entry.runs[side] = runs;
      entries.set(look + name, entry);
    }),
  );
  return [...entries.values()]
    .filter(({ runs }) => runs.some(Boolean))
    .map(({ look, name, runs }, index) =>
      legendEntry(look, SWATCH, `${name} (${runs.map(amountText).join(" → ")}${index ? "" : " runs"})`),
    );
}

/** @param {Stage} stage */
export function showLegends(stage) {
  const any = (/** @type {(pool: Pool) => unknown} */ has) => stage.pools.some(has);
  const anySpan = (/** @type {string} */ state) => any(({ side }) => side.spans.some((span) => span[1] === state));
  const claimed = () => legendEntry("c0 claimed", SWATCH, "faint: claimed, not yet running");
  stage.follow(["colouring"], () => byId("colours").replaceChildren(...colourEntries(stage)));

  const kinds = MESSAGE_KINDS.filter((_, kind) => any(({ side }) => side.messages.some((message) => message[4] === kind)));
  byId("shapes").append(...kinds.map(({ look, shape, name }) => legendEntry(`message ${look}`, shape, name)), claimed());

  /** @type {[shown: boolean, look: string, shape: string, text: string][]} */
  const marks = [
    [anySpan("negotiating"), "negotiating", SWATCH, "runs the negotiator"],
    [anySpan("election"), "election", SWATCH, "in an election"],
    [true, "idle-jobs", SWATCH, "jobs waiting for a machine"],
    [any(({ side }) => side.nodes.some((node) => node.flockLevel?.length)), "flock-level", "m-8 5h7v-10h9", "flock level"],
    [anySpan("down") || any(({ cuts }) => cuts.length), "down", SWATCH, "down or cut"],
    [anySpan("asleep"), "asleep", SWATCH, "asleep"],
    [anySpan("draining"), "draining", SWATCH, "draining"],
    [any(({ side }) => !side.load && side.runs.some((run) => run[6] > 1)), "cut-short", CUT_SHORT_SHAPE, "evicted, lost, held or removed"],
    [any(({ side }) => side.load), "explained", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "an explained job starts"],
  ];
  byId("marks").append(...marks.filter(([shown]) => shown).map(([, ...entry]) => legendEntry(...entry)), claimed());
}
