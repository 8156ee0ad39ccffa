// Machines against time, and what the pointer and the keys do there.
import { boxPath, byId, clamp, dress, html, pictureWidth, svg } from "./dom.js";
import { COLOURINGS } from "./pool.js";
import { layOutTimeline, targetsOf, timeOfX, xOfTime } from "./timeline_layout.js";
import { timelineParts } from "./timeline_rows.js";
import { clockText, counted } from "./words.js";
/** @import { Point } from "./map_layout.js" */
/** @import { Pool, Run } from "./pool.js" */
/** @import { Stage } from "./stage.js" */

const REACH = 6; // How far off a job a click may land.
const SHORTEST_DRAG = 8;

/**
 * @param {Pool} pool
 * @param {Run} run
 */
function runDescription({ side }, { job, node, start, end, cores, outcome, categories }) {
  const [via, submitter] = ["How it started", "Submitter"]
    .map((name) => COLOURINGS.indexOf(name))
    .map((colouring) => side.colourings[colouring][categories[colouring]].name);
  const { name, machines } = side.nodes[node];
  return [
    `Job ${job.label} (${submitter}), ${via}`,
    `${counted(cores, "core")}${machines > 1 ? "" : ` on ${name}`}`,
    `${start < 0 ? "before time 0" : clockText(start)} to ${end === Infinity ? "the end" : clockText(end)}, ${outcome}`,
    ...(job.story ? [`Verdict: ${job.story.verdict}`] : []),
  ].join("\n");
}

export class Timeline {
  /**
   * @param {Stage} stage
   * @param {Pool} pool
   * @param {HTMLElement} container It must be on the page, to have a width.
   */
  constructor(stage, pool, container) {
    this.stage = stage;
    this.pool = pool;
    /** @type {Set<number>} */
    this.enlarged = new Set();
    /** @type {number | undefined} The x at which the pointer went down. */
    this.dragFrom = undefined;
    this.picture = svg("svg", { "aria-hidden": "true" });
    this.outline = svg("path", { class: "chosen" });
    this.playhead = html("div", { class: "playhead" });
    this.brush = html("div", { class: "brush", hidden: "" });
    const label = "Timeline. The arrow keys go from job to job.";
    this.frame = html("div", { class: "timeline", tabindex: 0, role: "application", "aria-label": label });
    this.frame.append(this.picture, this.playhead, this.brush);
    container.append(...(pool.label ? [html("h3", {}, pool.label)] : []), this.frame);
    this.layout = layOutTimeline(stage, pool, pictureWidth(this.frame), this.enlarged);

    stage.follow(["view", "colouring"], () => this.build());
    stage.follow(["time"], () => this.movePlayhead());
    stage.follow(["choice"], () => this.outlineChoice());
    addEventListener("resize", () => this.build());
    this.frame.addEventListener("pointerdown", (event) => this.press(event));
    this.frame.addEventListener("pointermove", (event) => this.hover(event));
    this.frame.addEventListener("pointerup", (event) => this.release(event));
    this.frame.addEventListener("pointerleave", () => this.leave());
    this.frame.addEventListener("keydown", (event) => this.step(event));
  }

  build() {
    this.layout = layOutTimeline(this.stage, this.pool, pictureWidth(this.frame), this.enlarged);
    dress(this.picture, { viewBox: `0 0 ${this.layout.width} ${this.layout.height}` });
    this.picture.replaceChildren(...timelineParts(this.stage, this.pool, this.layout), this.outline);
    this.outlineChoice();
    this.movePlayhead();
  }

  /** @param {number} x */
  percentOf(x) {
    return `${(100 * x) / this.layout.width}%`;
  }

  movePlayhead() {
    this.playhead.style.left = this.percentOf(xOfTime(this.layout, this.stage.time));
  }

  outlineChoice() {
    const { stage, pool, layout } = this;
    const runs = stage.choice?.pool === pool ? stage.choice.job.runs : [];
    const boxes = layout.rows
      .filter((row) => runs.some(({ node }) => node === row.node))
      .flatMap((row) => targetsOf(pool, stage.colouring, layout, row))
      .filter(({ run }) => runs.includes(run))
      .map(({ x, y, width, height }) => boxPath(x - 1, y - 1.5, width + 2, height + 3));
    dress(this.outline, { d: boxes.join("") });
  }

  /** @param {PointerEvent} event */
  pointOf({ clientX, clientY }) {
    const { left, top, width } = this.picture.getBoundingClientRect();
    const scale = this.layout.width / width;
    return { x: (clientX - left) * scale, y: (clientY - top) * scale };
  }

  /** @param {Point} point */
  rowAt({ y }) {
    return this.layout.rows.find((row) => y >= row.y - 1 && y <= row.y + row.height + 1);
  }

  /** @param {Point} point */
  runAt(point) {
    const row = point.x >= this.layout.left ? this.rowAt(point) : undefined;
    let nearest;
    let least = REACH;
    for (const { run, x, y, width, height } of row ? targetsOf(this.pool, this.stage.colouring, this.layout, row) : []) {
      // Nobody can aim at a hairline, so among those one with a story is preferred.
      const handicap = height < 1 && !run.job.story ? REACH / 2 : 0;
      const distance = handicap + Math.hypot(point.x - clamp(point.x, x, x + width), point.y - clamp(point.y, y, y + height));
      [nearest, least] = distance < least ? [run, distance] : [nearest, least];
    }
    return nearest;
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button === 0) {
      this.dragFrom = this.pointOf(event).x;
      this.frame.setPointerCapture(event.pointerId);
    }
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const point = this.pointOf(event);
    const from = this.dragFrom ?? point.x;
    this.brush.hidden = Math.abs(point.x - from) < SHORTEST_DRAG;
    this.brush.style.left = this.percentOf(Math.min(from, point.x));
    this.brush.style.width = this.percentOf(Math.abs(point.x - from));

    const run = this.brush.hidden ? this.runAt(point) : undefined;
    const tip = byId("tip");
    this.frame.classList.toggle("on-a-job", Boolean(run));
    tip.hidden = !run;
    if (run) {
      tip.textContent = runDescription(this.pool, run);
      tip.style.left = `${clamp(event.clientX + 14, 0, innerWidth - tip.offsetWidth - 24)}px`;
      tip.style.top = `${Math.max(0, event.clientY - tip.offsetHeight - 10)}px`;
    }
  }

  /** @param {PointerEvent} event */
  release(event) {
    const { stage, layout, dragFrom } = this;
    const point = this.pointOf(event);
    const [run, row] = [this.runAt(point), this.rowAt(point)];
    this.leave();
    if (dragFrom === undefined) {
      return;
    }
    if (Math.abs(point.x - dragFrom) >= SHORTEST_DRAG) {
      const [from, to] = [Math.min(dragFrom, point.x), Math.max(dragFrom, point.x)].map((x) => timeOfX(layout, x));
      stage.show({ from, to });
    } else if (run) {
      stage.choose(this.pool, run.job, run);
    } else if (point.x >= layout.left) {
      stage.seek(timeOfX(layout, point.x));
    } else if (row) {
      this.enlarged[this.enlarged.has(row.node) ? "delete" : "add"](row.node);
      this.build();
    }
  }

  leave() {
    this.dragFrom = undefined;
    this.brush.hidden = byId("tip").hidden = true;
  }

  /**
   * Left and right go through a machine's runs; up and down go to the nearest on another machine.
   * @param {string} key
   * @returns {Run | undefined}
   */
  neighbour(key) {
    const { stage, pool } = this;
    const rows = this.layout.rows.map(({ node }) => pool.runs[node]).filter((runs) => runs.length);
    const run = stage.choice?.pool === pool ? stage.choice.run : undefined;
    if (!run) {
      return rows[0]?.[0];
    }
    const own = pool.runs[run.node];
    const direction = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
    if (key === "ArrowLeft" || key === "ArrowRight") {
      return own[own.indexOf(run) + direction];
    }
    const gap = (/** @type {Run} */ other) => Math.abs(other.start - run.start);
    return rows[rows.indexOf(own) + direction]?.reduce((best, other) => (gap(other) < gap(best) ? other : best));
  }

  /** @param {KeyboardEvent} event */
  step(event) {
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) {
      return;
    }
    event.preventDefault();
    const run = this.neighbour(event.key);
    if (run) {
      if (run.placed > this.stage.view.to || run.end < this.stage.view.from) {
        this.stage.showWholeRun();
      }
      this.stage.choose(this.pool, run.job, run);
      this.outline.scrollIntoView({ block: "nearest" });
    }
  }
}
