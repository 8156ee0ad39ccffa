// What every part of the page looks at: the time, the stretch in view, the colours and the job.
import { clamp } from "./dom.js";
import { COLOURINGS } from "./pool.js";
/** @import { Job, Pool, Run } from "./pool.js" */

/** @typedef {"time" | "view" | "colouring" | "choice"} Change */
/** @typedef {{from: number, to: number}} Stretch */

// On the viewer's clock, at the automatic speed.
const SECONDS_FOR_A_MOMENT = 9;
const SECONDS_FOR_THE_REST = 30;

const SHORTEST_VIEW = 0.01;
const TOLERANCE = 1e-6; // For rounding.

/**
 * The first that tells the jobs apart: by side, by submitter, or else by how they started.
 * @param {Pool[]} pools
 */
function tellingColouring(pools) {
  const candidates = ["Submit side", "Submitter"].map((name) => COLOURINGS.indexOf(name));
  const telling = candidates.find((index) => pools.some(({ side }) => side.colourings[index].length > 1));
  return telling ?? COLOURINGS.indexOf("How it started");
}

export class Stage {
  /** @param {Pool[]} pools */
  constructor(pools) {
    this.pools = pools;
    this.end = Math.max(SHORTEST_VIEW, ...pools.map(({ side }) => side.end));
    this.moments = pools
      .flatMap((pool) => pool.side.moments.map((moment) => ({ ...moment, pool })))
      .sort((one, other) => one.at - other.at);
    /** @type {Stretch} */
    this.view = { from: 0, to: this.end };
    this.time = 0;
    this.playing = false;
    this.frame = 0;
    /** Virtual seconds to a real one; 0 to slow down for each moment. */
    this.speed = 0;
    this.colouring = tellingColouring(pools);
    /** @type {{pool: Pool, job: Job, run: Run | undefined} | undefined} */
    this.choice = undefined;
    /** @type {[Change, () => void][]} */
    this.listeners = [];
  }

  /**
   * Calls the listener now, and after each such change.
   * @param {Change[]} changes
   * @param {() => void} listener
   */
  follow(changes, listener) {
    changes.forEach((change) => this.listeners.push([change, listener]));
    listener();
  }

  /** @param {Change} change */
  announce(change) {
    this.listeners.filter(([heard]) => heard === change).forEach(([, listener]) => listener());
  }

  /**
   * The moments that are under way, the briefest first. While one is wholly in view, any that only
   * reach into the view are left out.
   * @param {number} time
   * @param {Pool[]} pools
   */
  momentsAt(time, pools = this.pools) {
    const current = this.moments.filter(({ from, to, pool }) => from <= time && time <= to && pools.includes(pool));
    const whole = current.filter(({ from, to }) => from > this.view.from - TOLERANCE && to < this.view.to + TOLERANCE);
    return (whole.length ? whole : current).sort((one, other) => one.to - one.from - (other.to - other.from));
  }

  /** @param {Stretch} stretch */
  isShowing({ from, to }) {
    return Math.abs(from - this.view.from) < TOLERANCE && Math.abs(to - this.view.to) < TOLERANCE;
  }

  /** @param {number} time */
  speedAt(time) {
    const { from, to } = this.view;
    const atRest = (to - from) / (this.isZoomed() ? SECONDS_FOR_A_MOMENT : SECONDS_FOR_THE_REST);
    const [moment] = this.momentsAt(time);
    return this.speed || Math.min(atRest, moment ? (moment.to - moment.from) / SECONDS_FOR_A_MOMENT : Infinity);
  }

  isZoomed() {
    return this.view.from > 0 || this.view.to < this.end;
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, this.view.from, this.view.to);
    this.announce("time");
  }

  /** @param {Stretch} stretch */
  show({ from, to }) {
    const length = clamp(to - from, SHORTEST_VIEW, this.end);
    const start = clamp(from, 0, this.end - length);
    this.view = { from: start, to: Math.min(this.end, start + length) };
    this.announce("view");
    this.seek(this.time);
  }

  showWholeRun() {
    this.show({ from: 0, to: this.end });
  }

  /** @param {number} factor Above 1 to see less. */
  zoom(factor) {
    const { time, view } = this;
    this.show({ from: time - (time - view.from) / factor, to: time + (view.to - time) / factor });
  }

  /** @param {Stretch} stretch */
  watch(stretch) {
    this.time = stretch.from;
    this.show(stretch);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.play();
    }
  }

  /** From the end of a stretch it goes on with the whole run, and from the end of that it starts over. */
  play() {
    if (this.time >= this.view.to) {
      this.showWholeRun();
      this.time = this.time >= this.end ? 0 : this.time;
    }
    cancelAnimationFrame(this.frame);
    this.playing = true;
    this.awaitFrame(performance.now());
    this.announce("time");
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.playing = false;
    this.announce("time");
  }

  /** @param {number} lastMilliseconds */
  awaitFrame(lastMilliseconds) {
    this.frame = requestAnimationFrame((milliseconds) => {
      this.advance(clamp((milliseconds - lastMilliseconds) / 1000, 0, 0.1));
      if (this.time >= this.view.to) {
        this.pause();
      } else {
        this.awaitFrame(milliseconds);
      }
    });
  }

  /**
   * At the automatic speed, it never steps over the start of a moment.
   * @param {number} seconds On the viewer's clock; negative to go back.
   */
  advance(seconds) {
    const ahead = this.speed ? [] : this.moments.map(({ from }) => from).filter((from) => from > this.time);
    this.seek(Math.min(this.time + seconds * this.speedAt(this.time), ...ahead));
  }

  /** @param {number} colouring */
  colourBy(colouring) {
    this.colouring = colouring;
    this.announce("colouring");
  }

  /**
   * The class that gives a category its colour. Both sides of a comparison agree, if there are
   * colours enough.
   * @param {Pool} pool
   * @param {number} category
   */
  colourOf(pool, category) {
    const names = [...new Set(this.pools.flatMap(({ side }) => side.colourings[this.colouring].map(({ name }) => name)))];
    return `c${names.length <= 8 ? names.indexOf(pool.side.colourings[this.colouring][category].name) : category}`;
  }

  /**
   * @param {Pool} pool
   * @param {Job | undefined} job Undefined to choose none.
   * @param {Run | undefined} run
   */
  choose(pool, job, run = job?.runs.at(-1)) {
    this.choice = job && { pool, job, run };
    this.announce("choice");
  }
}
