// The messages that are on their way at a given time.
import { dress, svg } from "./dom.js";
import { centreOf, curvePath, linkCurve, pointOn } from "./map_layout.js";
import { countUpTo } from "./pool.js";
/** @import { MapLayout, Point } from "./map_layout.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Side } from "./types.js" */

/** In the order of `enum message_kind`. Each shape is drawn from its centre. */
export const MESSAGE_KINDS = [
  { name: "ad", look: "faint", shape: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0" },
  { name: "negotiation", look: "hollow", shape: "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0" },
  { name: "match", look: "", shape: "m0-8l8 8l-8 8l-8-8z" },
  { name: "claim", look: "", shape: "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0" },
  { name: "leftovers offered", look: "hollow", shape: "m-5-5h10v10h-10z" },
  { name: "HAD heartbeat", look: "hollow", shape: "m0 7l-6-7a3.5 3.5 0 0 1 6-4a3.5 3.5 0 0 1 6 4z" },
  { name: "drain or wake", look: "", shape: "m-7-6h14l-7 13z" },
];

// A message within a realm takes a tenth of a millisecond, which no speed would show.
const LEAST_SECONDS_IN_SIGHT = 0.45;
const MOST_IN_SIGHT = 160;
const SHARE_ON_THE_LINK = 0.6;

/** @typedef {{sent: number, flight: number, from: number, to: number, kind: number}} Message */

/**
 * The curves that a message follows: one within a realm, and three by way of a link. Messages in
 * opposite directions keep to opposite sides.
 * @param {Side} side
 * @param {MapLayout} layout
 * @param {Message} message
 * @returns {Point[][]}
 */
function routeOf(side, layout, { from, to }) {
  const [start, end] = [from, to].map((node) => {
    const box = layout.nodes[node];
    return side.nodes[node].machines ? centreOf(box) : { x: centreOf(box).x, y: box.y + box.height };
  });
  const [home, away] = [from, to].map((node) => side.nodes[node].realm);
  if (home === away || !layout.hasLinks) {
    const middle = pointOn([start, end], 0.5);
    const bend = start.y === end.y ? 40 + 18 * Math.sign(end.x - start.x) : 0;
    return [[start, { x: middle.x + (end.y - start.y) / 8, y: middle.y + bend }, end]];
  }
  const spread = side.realms.length === 2 ? 6 + ((from + to) % 7) * 4.5 : 3;
  const link = linkCurve(layout, home, away).map(({ x, y }) => ({ x, y: y + spread * Math.sign(home - away) }));
  return [[start, link[0]], link, [link[3], end]];
}

/**
 * @param {Point[][]} route
 * @param {number} share From 0 to 1.
 */
function positionOn(route, share) {
  if (route.length === 1) {
    return pointOn(route[0], share);
  }
  const approach = (1 - SHARE_ON_THE_LINK) / 2;
  if (share < approach) {
    return pointOn(route[0], share / approach);
  }
  return share < 1 - approach
    ? pointOn(route[1], (share - approach) / SHARE_ON_THE_LINK)
    : pointOn(route[2], 1 - (1 - share) / approach);
}

/**
 * Returns the layer, and a function that draws it for a time.
 * @param {Stage} stage
 * @param {Side} side
 * @param {MapLayout} layout
 */
export function trafficLayer(stage, side, layout) {
  const messages = side.messages
    .map(([arrived, flight, from, to, kind]) => ({ sent: arrived - flight, flight, from, to, kind }))
    .sort((one, other) => one.sent - other.sent);
  const longestFlight = messages.reduce((longest, { flight }) => Math.max(longest, flight), 0);
  const routes = svg("path", { class: "routes" });
  const shapes = MESSAGE_KINDS.map(({ name, look }) => svg("path", { class: `message ${look}`, "data-kind": name }));

  /**
   * Those on their way, each with how far it has come. A crowd is thinned by place in the list, so
   * that a message stays in sight from one frame to the next.
   * @param {number} time
   */
  function inSight(time) {
    const speed = stage.speedAt(time);
    const earliest = time - Math.max(longestFlight, speed * LEAST_SECONDS_IN_SIGHT);
    const [first, last] = [earliest, time].map((bound) => countUpTo(messages, ({ sent }) => sent, bound));
    const flying = messages
      .slice(first, last)
      .map((message, index) => {
        const least = Math.min(speed, stage.speedAt(message.sent)) * LEAST_SECONDS_IN_SIGHT;
        return { message, place: first + index, share: (time - message.sent) / Math.max(message.flight, least) };
      })
      .filter(({ share }) => share < 1);
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2(flying.length / MOST_IN_SIGHT)));
    return flying.filter(({ place }) => place % stride === 0);
  }

  /** @param {number} time */
  function draw(time) {
    const paths = MESSAGE_KINDS.map(() => "");
    const trails = new Set();
    for (const { message, share } of inSight(time)) {
      const route = routeOf(side, layout, message);
      const { x, y } = positionOn(route, share);
      const { shape, look } = MESSAGE_KINDS[message.kind];
      paths[message.kind] += `M${x.toFixed(1)} ${y.toFixed(1)}${shape}`;
      trails.add(look === "faint" ? "" : route.map(curvePath).join(""));
    }
    dress(routes, { d: [...trails].join("") });
    shapes.forEach((shape, kind) => dress(shape, { d: paths[kind] }));
  }
  return { element: svg("g", { class: "traffic" }, routes, ...shapes), draw };
}
