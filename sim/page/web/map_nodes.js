// The boxes of the map. Each is an element, and a function that draws it for a time.
import { boxPath, dress, setText, svg } from "./dom.js";
import { valueAt } from "./pool.js";
import { amountText, counted, fitted, memoryText, nodeDescription, shortName } from "./words.js";
/** @import { Box } from "./map_layout.js" */
/** @import { Pool } from "./pool.js" */
/** @import { Stage } from "./stage.js" */
/** @import { PoolNode, Side, State } from "./types.js" */

/** @type {State[]} The one that matters most comes first. */
const MACHINE_STATES = ["down", "asleep", "draining"];
/** @type {State[]} */
const SERVICE_STATES = ["down", "negotiating", "election"];

/**
 * @param {PoolNode} node
 * @param {State | undefined} state
 * @param {number} time
 * @param {boolean} isBrief
 */
function serviceStatus(node, state, time, isBrief) {
  if (state === "down") {
    return "DOWN";
  }
  const has = (/** @type {string} */ daemon) => node.daemons.includes(daemon);
  const level = valueAt(node.flockLevel, time);
  const idle = amountText(valueAt(node.idle, time));
  const [full, brief] = level
    ? [`${idle} waiting, flock level ${level}`, `${idle} wait, level ${level}`]
    : [`schedd: ${idle} waiting`, `${idle} waiting`];
  const queue = isBrief ? brief : full;
  const manager = has("negotiator") ? "standby" : node.daemons.filter((daemon) => daemon !== "schedd").join(", ");
  const role = state === "election" ? "in election" : state ? "negotiator" : manager;
  return [role, has("schedd") ? queue : ""].filter(Boolean).join("; ");
}

/**
 * @param {Pool} pool
 * @param {number} index
 * @param {Box} box
 */
export function serviceBox(pool, index, { x, y, width, height }) {
  const node = pool.side.nodes[index];
  const status = svg("text", { x: x + 8, y: y + 36, class: "status" });
  const element = svg(
    "g",
    { class: "service", "data-name": node.name },
    svg("title", {}, nodeDescription(node)),
    svg("rect", { x, y, width, height, rx: 7 }),
    svg("text", { x: x + 8, y: y + 18, class: "major" }, fitted(shortName(pool.side, node), width - 14, "bold 13px")),
    status,
  );
  /** @param {number} time */
  function draw(time) {
    const state = SERVICE_STATES.find((each) => pool.countIn(index, each, time));
    dress(element, { "data-state": state ?? "" });
    const full = serviceStatus(node, state, time, false);
    setText(status, fitted(full, width - 12) === full ? full : fitted(serviceStatus(node, state, time, true), width - 12));
  }
  return { element, draw };
}

/**
 * Whichever figure sets the machines apart.
 * @param {Side} side
 * @param {PoolNode} node
 * @param {number} width
 */
function hardwareText(side, { hardware, cores, machines }, width) {
  if (!hardware) {
    return counted(cores, "core");
  }
  const each = cores / machines;
  const differs = (/** @type {"mips" | "memory"} */ key) =>
    side.nodes.some((other) => other.hardware && other.hardware[key] !== hardware[key]);
  const mips = `${amountText(hardware.mips / 1000)}k${width < 64 ? "" : " MIPS"}`;
  const memory = memoryText(hardware.memory);
  if (width >= 200) {
    return `${counted(each, "core")}, ${memory}, ${mips}`;
  }
  if (differs("mips")) {
    return mips;
  }
  return differs("memory") ? `${width >= 110 ? counted(each, "core") : `${each}c`}, ${memory}` : counted(cores, "core");
}

/**
 * The bar that fills up. A core is equally wide on all machines, but for the very smallest.
 * @param {Side} side
 * @param {PoolNode} node
 * @param {Box} box
 */
function tankOf(side, node, { x, y, width, height }) {
  const share = node.cores / Math.max(...side.nodes.map(({ cores }) => cores));
  return { x, y: y + 16, width: width * Math.max(0.25, share || 0), height: Math.max(14, height - 37) };
}

/**
 * Its `draw` returns the cores in use.
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {number} index
 * @param {Box} box
 */
export function machineBox(stage, pool, index, box) {
  const { side } = pool;
  const node = side.nodes[index];
  const tank = tankOf(side, node, box);
  const coreWidth = tank.width / node.cores;
  const coreLines = Array.from(
    { length: coreWidth >= 4 ? Math.ceil(node.cores) - 1 : 0 },
    (_, core) => `M${tank.x + (core + 1) * coreWidth} ${tank.y}v${tank.height}`,
  );
  const fills = side.colourings[stage.colouring].map((_, category) => ({
    running: svg("path", { class: stage.colourOf(pool, category) }),
    claimed: svg("path", { class: `${stage.colourOf(pool, category)} claimed` }),
  }));
  const overlay = svg("rect", { ...tank, fill: "none" });
  const status = svg("text", { x: box.x, y: tank.y + tank.height + 13 });
  const hardware = fitted(hardwareText(side, node, box.width), box.width + 4, "12px");
  const element = svg(
    "g",
    { class: "machine", "data-name": node.name },
    svg("title", {}, nodeDescription(node)),
    svg("text", { x: box.x, y: box.y + 12 }, fitted(shortName(side, node), box.width + 4)),
    svg("rect", { ...tank, class: "empty" }),
    ...fills.flatMap(({ running, claimed }) => [running, claimed]),
    svg("path", { class: "core-lines", d: coreLines.join("") }),
    overlay,
    box.y + box.height > tank.y + tank.height ? status : "",
  );

  /** @param {number} time */
  function draw(time) {
    let used = 0;
    pool.fillAt(index, stage.colouring, time).forEach((fill, category) => {
      for (const phase of /** @type {const} */ (["running", "claimed"])) {
        const d = fill[phase] ? boxPath(tank.x + used * coreWidth, tank.y, fill[phase] * coreWidth, tank.height) : "";
        dress(fills[category][phase], { d });
        used += fill[phase];
      }
    });
    const state = MACHINE_STATES.find((each) => pool.countIn(index, each, time));
    const count = state ? pool.countIn(index, state, time) : 0;
    const width = (tank.width * count) / node.machines;
    dress(element, { "data-used": used, "data-state": state ?? "" });
    dress(overlay, { class: state ?? "", x: tank.x + tank.width - width, width });
    dress(status, { class: state === "down" ? "minor alarm" : state ? "minor unusual" : "minor" });
    setText(status, state ? `${node.machines > 1 ? `${count} ` : ""}${state}` : hardware);
    return used;
  }
  return { element, draw };
}
