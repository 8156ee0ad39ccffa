// Where things go on the map. Up to six realms stand in two columns, with their links in the gap
// between; more than that make a plain grid.
import { clamp } from "./dom.js";
/** @import { Side } from "./types.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

/**
 * @typedef {object} MapLayout
 * @property {number} width
 * @property {number} height
 * @property {Box[]} realms
 * @property {Box[]} nodes
 * @property {boolean} hasLinks
 */

export const REALM_PADDING = 12;
const REALM_HEADING = 36;
const NODE_GAP = 8;
const SERVICE_HEIGHT = 44;
const MACHINE_HEIGHT = 58;
const CROWDED_HEIGHT = 30; // With no line for the hardware.
const MOST_WITHOUT_CROWDING = 56;

/**
 * Fills rows from the left, and returns the y below them.
 * @param {Box[]} boxes
 * @param {Box} area Its height is that of one row.
 * @param {number} narrowest
 * @param {number} widest
 */
function fillRows(boxes, area, narrowest, widest) {
  const fitting = Math.max(1, Math.floor((area.width + NODE_GAP) / (narrowest + NODE_GAP)));
  const rows = Math.ceil(boxes.length / fitting);
  const columns = Math.ceil(boxes.length / rows);
  const pitch = Math.min(widest + NODE_GAP, (area.width + NODE_GAP) / columns);
  boxes.forEach((box, index) => {
    box.x = area.x + (index % columns) * pitch;
    box.y = area.y + Math.floor(index / columns) * (area.height + NODE_GAP);
    box.width = pitch - NODE_GAP;
    box.height = area.height;
  });
  return area.y + rows * (area.height + NODE_GAP);
}

/**
 * Returns the y of the realm's lower edge.
 * @param {Side} side
 * @param {number} realm
 * @param {Box} card
 * @param {Box[]} nodes
 */
function fillRealm(side, realm, card, nodes) {
  const own = (/** @type {boolean} */ machines) =>
    nodes.filter((_, index) => side.nodes[index].realm === realm && side.nodes[index].machines > 0 === machines);
  const [services, machines] = [own(false), own(true)];
  const area = { x: card.x + REALM_PADDING, width: card.width - 2 * REALM_PADDING };
  const below = fillRows(services, { ...area, y: card.y + REALM_HEADING, height: SERVICE_HEIGHT }, 108, 220);
  // With only a few machines, there is room to see the messages travel to them.
  const few = side.nodes.length <= 20;
  const y = below + (!services.length ? 0 : few ? 44 : 18);
  const narrowest = side.nodes.some((node) => node.machines > 1) ? 104 : few ? 110 : card.width < 400 ? 54 : 74;
  const isCrowded = side.nodes.length > MOST_WITHOUT_CROWDING;
  const height = isCrowded ? CROWDED_HEIGHT : MACHINE_HEIGHT + (few ? 18 : 0);
  return fillRows(machines, { ...area, y, height }, narrowest, 300) + (isCrowded ? 4 : -2);
}

/**
 * @param {Side} side
 * @param {number} width
 * @returns {MapLayout}
 */
export function layOutMap(side, width) {
  const hasLinks = side.links.length > 0;
  const columns = hasLinks ? 2 : Math.min(side.realms.length, Math.floor(width / 240));
  const gap = hasLinks ? clamp((width - 280) * 0.17, 56, 220) : NODE_GAP;
  const cardWidth = (width - 2 - gap * (columns - 1)) / columns;
  const nodes = side.nodes.map(() => ({ x: 0, y: 0, width: 0, height: 0 }));
  /** @type {Box[]} */
  const realms = [];
  let y = 1;
  while (realms.length < side.realms.length) {
    const row = side.realms
      .slice(realms.length, realms.length + columns)
      .map((_, column) => ({ x: 1 + column * (cardWidth + gap), y, width: cardWidth, height: 0 }));
    const bottom = Math.max(...row.map((card, column) => fillRealm(side, realms.length + column, card, nodes)));
    realms.push(...row.map((card) => ({ ...card, height: bottom - card.y })));
    y = bottom + NODE_GAP;
  }
  return { width, height: y, realms, nodes, hasLinks };
}

/** @param {Box} box */
export function centreOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * The link between two realms, as the four points of a cubic curve.
 * @param {MapLayout} layout
 * @param {number} from
 * @param {number} to
 * @returns {Point[]}
 */
export function linkCurve(layout, from, to) {
  const [start, end] = [from, to].map((realm) => {
    const card = layout.realms[realm];
    return { x: realm % 2 ? card.x : card.x + card.width, y: centreOf(card).y };
  });
  // Within a column, a link bulges further the more realms it passes.
  const bulge = start.x === end.x ? (layout.width / 2 - start.x) * Math.abs(from - to) * 0.25 : 0;
  const x = (start.x + end.x) / 2 + bulge;
  return [start, { x, y: start.y }, { x, y: end.y }, end];
}

/**
 * @param {Point[]} curve The points of a Bézier curve of any degree.
 * @param {number} share From 0 to 1.
 * @returns {Point}
 */
export function pointOn(curve, share) {
  const closer = curve.slice(1).map((next, index) => ({
    x: curve[index].x + (next.x - curve[index].x) * share,
    y: curve[index].y + (next.y - curve[index].y) * share,
  }));
  return closer.length ? pointOn(closer, share) : curve[0];
}

/** @param {Point[]} curve */
export function curvePath(curve) {
  const [start, ...rest] = curve.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  return `M${start}${"LQC"[rest.length - 1]}${rest.join(" ")}`;
}
