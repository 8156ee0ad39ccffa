// The data that the C files of sim/page write. Times are seconds, and a null time never came.

/**
 * @typedef {object} Report
 * @property {string | null} figures What `compare` prints.
 * @property {Side[]} sides One run, or the two of a comparison.
 */

/**
 * @typedef {object} Side
 * @property {string} title
 * @property {string} scenario
 * @property {string[]} flags Those that make another command play this run.
 * @property {string} seed
 * @property {number} end
 * @property {string} summary What `run` prints.
 * @property {Diagnosis} diagnosis What `why --json` prints.
 * @property {string} caveats What `why` prints at the end of the diagnosis and of every story.
 * @property {string[]} warnings
 * @property {string[]} leftOut
 * @property {string[]} realms
 * @property {[one: number, other: number, latency: number][]} links Empty if there are many.
 * @property {[at: number, one: number, other: number, cut: boolean][]} linkChanges
 * @property {PoolNode[]} nodes
 * @property {[node: number, state: State, from: number, to: number | null][]} spans
 * @property {Moment[]} moments
 * @property {{name: string, runs: number}[][]} colourings
 * @property {[label: string, story?: Story][]} jobs
 * @property {RunRow[]} runs
 * @property {Load} [load] If it is there, `runs` has only the last run of each explained job.
 * @property {[arrived: number, flight: number, from: number, to: number, kind: number][]} messages
 * @property {string[]} lines Those of all the stories.
 */

/**
 * A host with a manager or a schedd if `machines` is 0; otherwise one machine or a group.
 * @typedef {object} PoolNode
 * @property {string} name
 * @property {number} realm
 * @property {string[]} daemons
 * @property {number} machines
 * @property {number} cores
 * @property {{mips: number, memory: number, opsys: string}} [hardware] If its machines are alike.
 * @property {Series} [idle]
 * @property {Series} [flockLevel]
 */

/** @typedef {[from: number, value: number][]} Series */
/** @typedef {"down" | "asleep" | "draining" | "negotiating" | "election"} State */
/** @typedef {{verdict: string, lines: number[]}} Story */

/**
 * @typedef {[job: number, node: number, placed: number, start: number, end: number | null,
 *            cores: number, outcome: number, categories: number[]]} RunRow
 */

/**
 * @typedef {object} Load
 * @property {number} step
 * @property {[node: number, colouring: number, category: number, tenths: number[]][]} series
 */

/**
 * @typedef {object} Moment
 * @property {number} from
 * @property {number} at
 * @property {number} to
 * @property {number} interest
 * @property {string} title
 * @property {string} text
 */

/**
 * @typedef {object} Diagnosis
 * @property {string} summary
 * @property {Finding[]} causes
 * @property {Finding[]} notes
 * @property {{removed: string, change: string, uncovers: string, jobs: number}[]} stack
 */

/**
 * @typedef {object} Finding
 * @property {string} code
 * @property {number} jobs
 * @property {string} summary
 * @property {Setting[]} settings
 * @property {string} [mechanism]
 * @property {string[]} [evidence]
 * @property {{command: string, shows: string}[]} [confirm]
 */

/** @typedef {{name: string, value?: string, adds?: string, host: string | null, origin: string}} Setting */

export {};
