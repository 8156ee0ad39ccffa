// Draws the timeline for one view.
import { boxPath, svg } from "./dom.js";
import { valueAt } from "./pool.js";
import { AXIS_HEIGHT, barsOf, targetsOf, xOfTime } from "./timeline_layout.js";
import { amountText, clockText, fitted, nodeDescription, shortName } from "./words.js";
/** @import { Pool } from "./pool.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Row, TimelineLayout } from "./timeline_layout.js" */
/** @import { Series } from "./types.js" */

const TICK_STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30]
  .concat([1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60))
  .concat([1, 2, 3, 6, 12, 24].map((hours) => hours * 3600));

export const CUT_SHORT_SHAPE = "m-3-3l6 6m0-6l-6 6";

/** @param {TimelineLayout} layout */
function axis(layout) {
  const { view, left, right, height } = layout;
  const least = ((view.to - view.from) * 105) / (right - left);
  const step = TICK_STEPS.find((each) => each >= least) ?? Math.ceil(least / 86400) * 86400;
  const decimals = Math.max(0, Math.ceil(-Math.log10(step)));
  const parts = [];
  for (let tick = Math.ceil(view.from / step); tick * step <= view.to; tick++) {
    const x = xOfTime(layout, tick * step);
    const look = `minor ${x > right - 40 ? "end" : "middle"}`;
    parts.push(
      svg("path", { class: "grid", d: `M${x} ${AXIS_HEIGHT - 4}V${height - AXIS_HEIGHT + 4}` }),
      ...[15, height - 5].map((y) => svg("text", { x, y, class: look }, clockText(tick * step, decimals))),
    );
  }
  return parts;
}

/**
 * @param {Pool} pool
 * @param {TimelineLayout} layout
 * @param {Row} row
 * @param {{from: number, to: number}} span
 * @param {string} look
 */
function spanBox(pool, layout, { y, height }, { from, to }, look) {
  const [x, end] = [from, to].map((time) => xOfTime(layout, Math.min(time, pool.side.end)));
  return to < layout.view.from || from > layout.view.to
    ? []
    : [svg("rect", { x, y, width: Math.max(1, end - x), height, class: look })];
}

/**
 * The outline of a series, scaled to the row. Also returns its highest value.
 * @param {Pool} pool
 * @param {TimelineLayout} layout
 * @param {Row} row
 * @param {Series} series
 */
function stepLine(pool, layout, row, series) {
  const { from, to } = layout.view;
  const most = series.reduce((highest, [, value]) => Math.max(highest, value), 0);
  const yOf = (/** @type {number} */ value) => (row.y + row.height - ((row.height - 2) * value) / most).toFixed(1);
  const steps = series
    .filter(([at]) => at > from && at <= to)
    .map(([at, value]) => `H${xOfTime(layout, at).toFixed(1)}V${yOf(value)}`);
  const d = `M${layout.left} ${yOf(0)}V${yOf(valueAt(series, from))}${steps.join("")}H${xOfTime(layout, pool.side.end)}`;
  return { d, most };
}

/**
 * @param {Pool} pool
 * @param {TimelineLayout} layout
 * @param {Row} row
 */
function queueChart(pool, layout, row) {
  const { idle, flockLevel } = pool.side.nodes[row.node];
  const parts = [];
  if (idle?.length) {
    const { d, most } = stepLine(pool, layout, row, idle);
    parts.push(
      svg("path", { class: "idle-jobs", d: `${d}V${row.y + row.height}z` }),
      svg("text", { x: layout.left - 8, y: row.y + 27, class: "minor end" }, `peak: ${amountText(most)} waiting`),
    );
  }
  if (flockLevel?.length) {
    const { d, most } = stepLine(pool, layout, row, flockLevel);
    parts.push(
      svg("path", { class: "flock-level", d }),
      svg("text", { x: layout.right - 4, y: row.y + 20, class: "end over" }, `peak: flock level ${most}`),
    );
  }
  return parts;
}

/**
 * One path for each look, however many runs there are.
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {TimelineLayout} layout
 * @param {Row} row
 */
function runPaths(stage, pool, layout, row) {
  const fills = pool.side.colourings[stage.colouring].map(() => ({ claimed: "", running: "" }));
  let crosses = "";
  for (const { use, placedX, startX, endX, y, height } of barsOf(pool, stage.colouring, layout, row)) {
    const thickness = use.run && height >= 3 ? height - 0.8 : height;
    const length = use.run && endX - startX > 5 && use.end < layout.view.to ? endX - startX - 1 : endX - startX;
    const fill = fills[use.category];
    fill.claimed += startX > placedX ? boxPath(placedX, y, startX - placedX, thickness) : "";
    fill.running += use.start <= layout.view.to ? boxPath(startX, y, Math.max(0.5, length), thickness) : "";
    const isCutShort = use.run && use.run.outcome !== "completed" && use.end <= layout.view.to;
    crosses += isCutShort ? `M${endX} ${y + height / 2}${CUT_SHORT_SHAPE}` : "";
  }
  const dots = pool.side.load ? targetsOf(pool, stage.colouring, layout, row) : [];
  return [
    ...fills.map(({ claimed }, category) => [`${stage.colourOf(pool, category)} claimed`, claimed]),
    ...fills.map(({ running }, category) => [`${stage.colourOf(pool, category)} runs`, running]),
    ["cut-short", crosses],
    ["explained", dots.map(({ x, y }) => `M${x} ${y + 3}a3 3 0 1 0 6 0a3 3 0 1 0-6 0`).join("")],
  ].flatMap(([look, d]) => (d ? [svg("path", { class: look, d })] : []));
}

/**
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {TimelineLayout} layout
 * @param {Row} row
 */
function nodeRow(stage, pool, layout, row) {
  const node = pool.side.nodes[row.node];
  // A state of one machine in a group takes only a strip of the row.
  const strip = node.machines > 1 ? { ...row, height: Math.max(4, row.height / node.machines) } : row;
  const look = node.machines ? "machine-name end" : "major end";
  // Runs pile up from a row's floor, so that is where a machine's name goes.
  const y = row.y + (node.machines ? row.height - 3 : 12);
  const name = fitted(shortName(pool.side, node), layout.left - 10, node.machines ? "13px" : "bold 13px");
  return svg(
    "g",
    { "data-name": node.name },
    svg("text", { x: layout.left - 8, y, class: look }, name, svg("title", {}, nodeDescription(node))),
    ...(node.machines ? runPaths(stage, pool, layout, row) : queueChart(pool, layout, row)),
    ...pool.spans[row.node].flatMap((span) => spanBox(pool, layout, strip, span, span.state)),
  );
}

/**
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {TimelineLayout} layout
 */
export function timelineParts(stage, pool, layout) {
  const { left, right, rows, cutRow, headings } = layout;
  const lanes = [...rows, ...(cutRow ? [cutRow] : [])].map(({ y, height }) => boxPath(left, y, right - left, height));
  return [
    svg("path", { class: "lane", d: lanes.join("") }),
    svg("path", { class: "grid", d: rows.map(({ y, height }) => `M${left} ${y + height + 0.5}H${right}`).join("") }),
    ...axis(layout),
    ...headings.map(({ realm, y }) => svg("text", { x: 0, y, class: "major over" }, pool.side.realms[realm])),
    ...(cutRow ? [svg("text", { x: left - 8, y: cutRow.y + 12, class: "major end" }, "links")] : []),
    ...(cutRow ? pool.cuts.flatMap((cut) => spanBox(pool, layout, cutRow, cut, "cut-span")) : []),
    ...rows.map((row) => nodeRow(stage, pool, layout, row)),
  ];
}
