// The realms, their links and their hosts, as they are at the stage's time.
import { prose } from "./diagnosis.js";
import { clamp, dress, html, pictureWidth, setText, svg } from "./dom.js";
import { REALM_PADDING, curvePath, layOutMap, linkCurve, pointOn } from "./map_layout.js";
import { machineBox, serviceBox } from "./map_nodes.js";
import { trafficLayer } from "./traffic.js";
import { amountText, clockText, fitted } from "./words.js";
/** @import { MapLayout } from "./map_layout.js" */
/** @import { Pool } from "./pool.js" */
/** @import { Stage } from "./stage.js" */

const MOST_REALMS_WITH_LATENCIES = 4;
const MOST_CUTS_NAMED = 2;
const HALF_A_LABEL = 28;

/**
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {MapLayout} layout
 * @param {number} realm
 */
function realmCard(stage, pool, layout, realm) {
  const { load, nodes, realms } = pool.side;
  const card = layout.realms[realm];
  const own = [...nodes.keys()].filter((index) => nodes[index].realm === realm);
  const services = own.filter((index) => !nodes[index].machines).map((index) => serviceBox(pool, index, layout.nodes[index]));
  const machines = own.filter((index) => nodes[index].machines).map((index) => machineBox(stage, pool, index, layout.nodes[index]));
  const cores = own.reduce((sum, index) => sum + nodes[index].cores, 0);
  const isWide = card.width > 400;
  const unit = `${isWide ? " cores taken" : ""}${load ? " (mean)" : ""}`;
  const y = card.y + 24;
  const name = fitted(realms[realm], card.width - (isWide ? 240 : 130) - (load ? 50 : 0), "bold 16px");
  const tally = svg("text", { x: card.x + card.width - REALM_PADDING, y, class: "tally end" });
  const element = svg(
    "g",
    { "data-realm": realms[realm] },
    svg("rect", { ...card, rx: 12, class: "realm" }),
    svg("text", { x: card.x + REALM_PADDING, y, class: "realm-name major" }, name),
    tally,
    ...[...services, ...machines].map((box) => box.element),
  );
  /** @param {number} time */
  function draw(time) {
    services.forEach((box) => box.draw(time));
    const used = machines.reduce((sum, box) => sum + box.draw(time), 0);
    setText(tally, cores ? `${amountText(used)} of ${amountText(cores)}${unit}` : "");
  }
  return { element, draw };
}

/**
 * @param {Pool} pool
 * @param {MapLayout} layout
 * @param {[one: number, other: number, latency: number]} link
 */
function linkWire(pool, layout, [one, other, latency]) {
  const count = pool.side.realms.length;
  const latencyText = `${amountText(latency * 1000)} ms`;
  const curve = linkCurve(layout, one, other);
  const width = count === 2 ? 84 : 7;
  const { x, y } = pointOn(curve, one % 2 !== other % 2 && one >> 1 !== other >> 1 ? 0.72 : 0.5);
  const wire = svg("path", { d: curvePath(curve), "stroke-width": width }, svg("title", {}, latencyText));
  const gap = { from: layout.realms[0].x + layout.realms[0].width, to: layout.realms[1].x };
  const label = svg("text", { x: clamp(x, gap.from + HALF_A_LABEL, gap.to - HALF_A_LABEL), y: y - width / 2 - 6 });
  const delay = latency && count <= MOST_REALMS_WITH_LATENCIES ? latencyText : "";
  /** @param {number} time */
  function draw(time) {
    const isCut = pool.cutsAt(time).some((cut) => cut.one === one && cut.other === other);
    dress(wire, { class: isCut ? "wire cut" : "wire" });
    dress(label, { class: isCut ? "middle alarm" : "middle major" });
    setText(label, isCut ? "CUT" : delay);
  }
  return { element: svg("g", {}, wire, label), draw };
}

/**
 * What to say above the map. It changes only when a moment begins or ends.
 * @param {Stage} stage
 * @param {Pool} pool
 */
function captionAt(stage, pool) {
  const { side } = pool;
  const [moment] = stage.momentsAt(stage.time, [pool]);
  const cuts = pool.cutsAt(stage.time).map(({ one, other }) => `${side.realms[one]} and ${side.realms[other]}`);
  if (moment) {
    return moment.text;
  }
  if (stage.time > side.end) {
    return `This run ended at ${clockText(side.end)}.`;
  }
  if (cuts.length) {
    return `The link is cut between ${cuts.slice(0, MOST_CUTS_NAMED).join(", and between ")}${cuts.length > MOST_CUTS_NAMED ? ", among others" : ""}.`;
  }
  if (stage.playing || pool.label) {
    return "";
  }
  return side.moments.length ? "Choose a moment above to watch it in slow motion, or press Play for them all." : "Press Play, or drag the slider.";
}

/**
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {HTMLElement} container It must be on the page, to have a width.
 */
export function showMap(stage, pool, container) {
  const caption = html("span");
  const picture = svg("svg", { class: "map", role: "img", "aria-label": "Map of the realms and their hosts" });
  container.append(...(pool.label ? [html("h3", {}, pool.label)] : []), html("p", { class: "caption" }, caption), picture);
  /** @type {{element: Element, draw: (time: number) => void}[]} */
  let parts = [];
  let said = "";

  function draw() {
    parts.forEach((part) => part.draw(Math.min(stage.time, pool.side.end)));
    const text = captionAt(stage, pool);
    if (text !== said) {
      said = text;
      caption.replaceChildren(...prose(stage, pool, text));
    }
  }

  function build() {
    const layout = layOutMap(pool.side, pictureWidth(container));
    parts = [
      ...pool.side.links.map((link) => linkWire(pool, layout, link)),
      ...pool.side.realms.map((_, realm) => realmCard(stage, pool, layout, realm)),
      trafficLayer(stage, pool.side, layout),
    ];
    dress(picture, { viewBox: `0 0 ${layout.width} ${layout.height}` });
    picture.replaceChildren(...parts.map(({ element }) => element));
    draw();
  }

  stage.follow(["colouring"], build);
  stage.follow(["time"], draw);
  addEventListener("resize", build);
}
