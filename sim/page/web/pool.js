// One run's data, arranged for asking what was so at a given time.
/** @import { Series, Side, State, Story } from "./types.js" */

/** @typedef {{label: string, story: Story | undefined, runs: Run[]}} Job */

/**
 * @typedef {object} Run
 * @property {Job} job
 * @property {number} node
 * @property {number} placed
 * @property {number} start
 * @property {number} end
 * @property {number} cores
 * @property {string} outcome
 * @property {number[]} categories By colouring.
 */

/**
 * Cores in use on one node: by a run or, in a large pool, on average over a step.
 * @typedef {{placed: number, start: number, end: number, cores: number, category: number, run?: Run}} Use
 */

/** @typedef {{state: State, from: number, to: number}} Span */
/** @typedef {{one: number, other: number, from: number, to: number}} Cut */

const OUTCOMES = ["running", "completed", "evicted", "lost", "removed", "held"];

/** In the order of `enum colouring`. */
export const COLOURINGS = ["Submit side", "How it started", "Submitter", "Rank"];

/**
 * How many of the sorted items are at or before `time`.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} timeOf
 * @param {number} time
 */
export function countUpTo(items, timeOf, time) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/**
 * @param {Series | undefined} series
 * @param {number} time
 */
export function valueAt(series = [], time) {
  return series[countUpTo(series, ([from]) => from, time) - 1]?.[1] ?? 0;
}

/** @param {Side} side */
function cutsOf(side) {
  /** @type {Cut[]} */
  const cuts = [];
  for (const [at, end, otherEnd, isCut] of side.linkChanges) {
    const [one, other] = [Math.min(end, otherEnd), Math.max(end, otherEnd)];
    const open = cuts.find((cut) => cut.one === one && cut.other === other && cut.to === Infinity);
    if (isCut && !open) {
      cuts.push({ one, other, from: at, to: Infinity });
    } else if (!isCut && open) {
      open.to = at;
    }
  }
  return cuts;
}

export class Pool {
  /**
   * @param {Side} side
   * @param {string} label "Before" or "After"; empty if it stands alone.
   */
  constructor(side, label) {
    this.side = side;
    this.label = label;
    this.cuts = cutsOf(side);
    /** @type {Job[]} */
    this.jobs = side.jobs.map(([name, story]) => ({ label: name, story, runs: [] }));
    this.jobsByLabel = new Map(this.jobs.map((job) => [job.label, job]));
    /** @type {Run[][]} By node, in order of start. */
    this.runs = side.nodes.map(() => []);
    for (const [number, node, placed, start, end, cores, outcome, categories] of side.runs) {
      const job = this.jobs[number];
      const run = { job, node, placed, start, end: end ?? Infinity, cores, outcome: OUTCOMES[outcome], categories };
      job.runs.push(run);
      this.runs[node].push(run);
    }
    this.runs.forEach((runs) => runs.sort((one, other) => one.start - other.start));
    /** @type {Span[][]} By node. */
    this.spans = side.nodes.map(() => []);
    for (const [node, state, from, to] of side.spans) {
      this.spans[node].push({ state, from, to: to ?? Infinity });
    }
    /** @type {Use[][][]} By colouring, made on demand. */
    this.madeUses = [];
  }

  /**
   * By node, in order of start.
   * @param {number} colouring
   */
  uses(colouring) {
    this.madeUses[colouring] ??= this.side.load
      ? this.meanUses(colouring)
      : this.runs.map((runs) =>
          runs.map((run) => {
            const { placed, start, end, cores } = run;
            return { placed, start, end, cores, category: run.categories[colouring], run };
          }),
        );
    return this.madeUses[colouring];
  }

  /** @param {number} colouring */
  meanUses(colouring) {
    const { step, series } = this.side.load ?? { step: 0, series: [] };
    /** @type {Use[][]} */
    const uses = this.side.nodes.map(() => []);
    for (const [node, , category, tenths] of series.filter((each) => each[1] === colouring)) {
      tenths.forEach((amount, index) => {
        const [start, end] = [index * step, (index + 1) * step];
        if (amount) {
          uses[node].push({ placed: start, start, end: end < this.side.end ? end : Infinity, cores: amount / 10, category });
        }
      });
    }
    return uses.map((each) => each.sort((one, other) => one.start - other.start));
  }

  /**
   * Cores by category: those that run a job, and those claimed for one that has yet to start.
   * @param {number} node
   * @param {number} colouring
   * @param {number} time
   */
  fillAt(node, colouring, time) {
    const fill = this.side.colourings[colouring].map(() => ({ running: 0, claimed: 0 }));
    let free = this.side.nodes[node].cores;
    for (const use of this.uses(colouring)[node]) {
      if (use.placed <= time && time < use.end) {
        // A claim that preempts waits for cores that another job still has.
        const cores = Math.min(use.cores, free);
        fill[use.category][use.start <= time ? "running" : "claimed"] += cores;
        free -= cores;
      }
    }
    return fill;
  }

  /**
   * How many of the node's hosts are in that state.
   * @param {number} node
   * @param {State} state
   * @param {number} time
   */
  countIn(node, state, time) {
    return this.spans[node].filter((span) => span.state === state && span.from <= time && time < span.to).length;
  }

  /** @param {number} time */
  cutsAt(time) {
    return this.cuts.filter((cut) => cut.from <= time && time < cut.to);
  }

  /**
   * Those that `text` names: a whole label, or the part after the schedd.
   * @param {string} text
   */
  jobsNamed(text) {
    return this.jobs.filter(({ label }) => label === text || label.endsWith(`#${text}`) || text.endsWith(`#${label}`));
  }
}
