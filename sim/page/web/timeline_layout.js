// Where things go on the timeline: a row for each node, and within it a place for each run.
import { clamp } from "./dom.js";
import { countUpTo } from "./pool.js";
/** @import { Pool, Run, Use } from "./pool.js" */
/** @import { Stage, Stretch } from "./stage.js" */
/** @import { PoolNode } from "./types.js" */

/** @typedef {{node: number, y: number, height: number}} Row */
/** @typedef {{from: number, to: number}} Cores Counted from the row's floor. */
/** @typedef {Cores & {use: Use}} Piece */

/**
 * @typedef {object} TimelineLayout
 * @property {number} width
 * @property {number} height
 * @property {number} left Where the names end and time begins.
 * @property {number} right
 * @property {Stretch} view
 * @property {{realm: number, y: number}[]} headings
 * @property {Row[]} rows
 * @property {Row | undefined} cutRow
 */

export const AXIS_HEIGHT = 24;
const LOWEST_ROW = 15;
const ROW_GAP = 2;

/**
 * @param {Cores[]} free In order, with gaps between them.
 * @param {Cores} cores
 */
function giveBack(free, { from, to }) {
  const index = countUpTo(free, (cores) => cores.from, from);
  const [below, above] = [free[index - 1], free[index]];
  const [joinsBelow, joinsAbove] = [below?.to === from, above.from === to];
  const joined = { from: joinsBelow ? below.from : from, to: joinsAbove ? above.to : to };
  free.splice(index - Number(joinsBelow), Number(joinsBelow) + Number(joinsAbove), joined);
}

/**
 * Takes the lowest cores that are free, in several pieces if need be.
 * @param {Cores[]} free The last has no end.
 * @param {Use} use
 */
function takeCores(free, use) {
  /** @type {Piece[]} */
  const pieces = [];
  for (let wanted = use.cores; wanted > 1e-6; ) {
    const { from, to: ceiling } = free[0];
    const to = Math.min(ceiling, from + wanted);
    free.splice(0, 1, ...(to < ceiling ? [{ from: to, to: ceiling }] : []));
    pieces.push({ use, from, to });
    wanted -= to - from;
  }
  return pieces;
}

/** @param {Use[]} uses In order of start. */
function stack(uses) {
  const free = [{ from: 0, to: Infinity }];
  const ending = uses.filter(({ end }) => end < Infinity).sort((one, other) => one.end - other.end);
  /** @type {Map<Use, Piece[]>} */
  const placed = new Map();
  let ended = 0;
  for (const use of uses) {
    for (; placed.has(ending[ended]) && ending[ended].end <= use.start; ended++) {
      placed.get(ending[ended])?.forEach((piece) => giveBack(free, piece));
    }
    placed.set(use, takeCores(free, use));
  }
  return [...placed.values()].flat();
}

/** @type {WeakMap<Use[], Piece[]>} */
const stacks = new WeakMap();

/**
 * @param {Pool} pool
 * @param {number} colouring
 * @param {number} node
 */
function piecesOf(pool, colouring, node) {
  const uses = pool.uses(colouring)[node];
  const pieces = stacks.get(uses) ?? stack(uses);
  stacks.set(uses, pieces);
  return pieces;
}

/**
 * The machines that run anything. In a comparison either side counts, so that the rows line up.
 * @param {Pool[]} pools
 */
function namesInUse(pools) {
  const used = pools.flatMap(({ side, runs }) => side.nodes.filter((node, index) => node.machines && (side.load || runs[index].length)));
  return new Set(used.map(({ name }) => name));
}

/**
 * @param {PoolNode} node
 * @param {Set<string>} inUse
 * @param {boolean} isEnlarged
 */
function rowHeight(node, inUse, isEnlarged) {
  if (!node.machines) {
    return node.idle?.length || node.flockLevel?.length ? 30 : LOWEST_ROW;
  }
  const usual = clamp(Math.min(640 / inUse.size, node.cores * 8), LOWEST_ROW, 110);
  if (isEnlarged) {
    return clamp(node.cores * 12, 2 * usual, 400);
  }
  return inUse.has(node.name) ? usual : LOWEST_ROW;
}

/**
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {number} width
 * @param {Set<number>} enlarged Nodes.
 * @returns {TimelineLayout}
 */
export function layOutTimeline({ pools, view }, pool, width, enlarged) {
  const inUse = namesInUse(pools);
  const { nodes, realms } = pool.side;
  const cutRow = pools.some(({ cuts }) => cuts.length) ? { node: -1, y: AXIS_HEIGHT, height: LOWEST_ROW } : undefined;
  let y = AXIS_HEIGHT + (cutRow ? LOWEST_ROW + ROW_GAP : 0);
  /** @type {TimelineLayout["headings"]} */
  const headings = [];
  /** @type {Row[]} */
  const rows = [];
  for (const realm of realms.keys()) {
    if (realms.length > 1) {
      headings.push({ realm, y: y + 18 });
      y += 24;
    }
    for (const node of [...nodes.keys()].filter((index) => nodes[index].realm === realm)) {
      const height = rowHeight(nodes[node], inUse, enlarged.has(node));
      rows.push({ node, y, height });
      y += height + ROW_GAP;
    }
  }
  return { width, height: y + AXIS_HEIGHT, left: 136, right: width - 6, view, headings, rows, cutRow };
}

/**
 * Times outside the view fall on its edges.
 * @param {TimelineLayout} layout
 * @param {number} time
 */
export function xOfTime({ left, right, view }, time) {
  return left + (right - left) * clamp((time - view.from) / (view.to - view.from), 0, 1);
}

/**
 * @param {TimelineLayout} layout
 * @param {number} x
 */
export function timeOfX({ left, right, view }, x) {
  return view.from + (view.to - view.from) * clamp((x - left) / (right - left), 0, 1);
}

/**
 * Where each piece of a row is drawn, leaving out those that are not in view. A large pool draws
 * only a dot for each run.
 * @param {Pool} pool
 * @param {number} colouring
 * @param {TimelineLayout} layout
 * @param {Row} row
 */
export function barsOf(pool, colouring, layout, row) {
  const pieces = piecesOf(pool, colouring, row.node);
  const cores = pieces.reduce((most, { to }) => Math.max(most, to), pool.side.nodes[row.node].cores);
  const xOf = (/** @type {number} */ time) => xOfTime(layout, Math.min(time, pool.side.end));
  return pieces
    .filter(({ use }) => use.placed <= layout.view.to && use.end >= layout.view.from)
    .map(({ use, from, to }) => ({
      use,
      placedX: xOf(use.placed),
      startX: xOf(use.start),
      endX: xOf(use.end),
      y: row.y + row.height * (1 - to / cores),
      height: (row.height * (to - from)) / cores,
    }));
}

/**
 * What can be clicked in a row: its runs' bars or, in a large pool, their dots.
 * @param {Pool} pool
 * @param {number} colouring
 * @param {TimelineLayout} layout
 * @param {Row} row
 * @returns {{run: Run, x: number, y: number, width: number, height: number}[]}
 */
export function targetsOf(pool, colouring, layout, row) {
  if (pool.side.load) {
    return pool.runs[row.node]
      .filter(({ start }) => Math.max(0, start) >= layout.view.from && start <= layout.view.to)
      .map((run) => ({ run, x: xOfTime(layout, run.start) - 3, y: row.y + row.height / 2 - 3, width: 6, height: 6 }));
  }
  return barsOf(pool, colouring, layout, row).flatMap(({ use: { run }, placedX, startX, endX, y, height }) => {
    const x = startX < layout.right ? startX : placedX;
    return run ? [{ run, x, y, width: Math.max(1, endX - x), height }] : [];
  });
}
