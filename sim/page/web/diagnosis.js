// The words at the top of the page: those of `why`, with each job that they name as a link.
import { button, html } from "./dom.js";
import { commandLine, counted } from "./words.js";
/** @import { Child } from "./dom.js" */
/** @import { Pool } from "./pool.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Finding, Setting } from "./types.js" */

const MOST_FINDINGS_IN_SIGHT = 5;

/**
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {string} text
 * @returns {Child[]}
 */
export function prose(stage, pool, text) {
  return text.split(/(`[^`]+`|[^\s`]*\d\.\d+)/).map((part) => {
    const job = pool.jobsByLabel.get(part);
    if (job && text.toLowerCase().includes(`job ${part.toLowerCase()}`)) {
      return button({ class: "link" }, () => stage.choose(pool, job), part);
    }
    return /^`.+`$/.test(part) ? html("code", {}, part.slice(1, -1)) : part;
  });
}

/** @param {Setting} setting */
function settingItem({ name, value, adds, host, origin }) {
  const rest = adds ? ` adds ${adds}` : value ? ` = ${value}` : " is not set";
  return html("li", {}, "Setting: ", html("code", {}, name, rest), ` (${origin}${host ? `, on ${host}` : ""})`);
}

/**
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {string} lead
 * @param {Finding} finding
 */
function findingCard(stage, pool, lead, finding) {
  const { code, jobs, summary, mechanism, evidence = [], settings, confirm = [] } = finding;
  const count = jobs && !summary.startsWith(`${jobs} `) ? `, ${counted(jobs, "job")}` : "";
  const heading = html("b", {}, `${lead} ${code}${count}`);
  const points = [...evidence.map((text) => html("li", {}, ...prose(stage, pool, text))), ...settings.map(settingItem)];
  const commands = confirm.flatMap(({ command, shows }) => [
    html("dt", {}, html("code", {}, `$ ${command}`)),
    html("dd", {}, shows),
  ]);
  return html(
    "details",
    {},
    html("summary", {}, heading, " ", ...prose(stage, pool, summary)),
    ...(mechanism ? [html("p", {}, mechanism)] : []),
    points.length ? html("ul", {}, ...points) : html("p", { class: "quiet" }, "It rests on no one setting."),
    ...(commands.length ? [html("p", {}, "To confirm it on a live pool:"), html("dl", {}, ...commands)] : []),
  );
}

/**
 * Nothing, if there is nothing to fold away.
 * @param {string} heading
 * @param {Child[]} content
 */
function folded(heading, content) {
  return content.length ? [html("details", {}, html("summary", {}, html("b", {}, heading)), ...content)] : [];
}

/**
 * A list of assumptions is folded away. How well the run agrees with the real pool never is.
 * @param {Stage} stage
 * @param {Pool} pool
 * @param {string} section
 */
function caveatCard(stage, pool, section) {
  const [lead, ...items] = section.split("\n  - ");
  if (items.length) {
    return folded(lead.replace(/:$/, ""), [html("ul", {}, ...items.map((item) => html("li", {}, ...prose(stage, pool, item))))]);
  }
  return lead ? [html("p", { class: "notice" }, ...prose(stage, pool, lead))] : [];
}

/**
 * @param {Stage} stage
 * @param {Pool} pool
 */
export function diagnosisPanel(stage, pool) {
  const { diagnosis, caveats, warnings, leftOut, scenario, flags } = pool.side;
  const { causes, notes, stack } = diagnosis;
  const cards = [
    ...causes.map((cause, index) => findingCard(stage, pool, `${index + 1}.`, cause)),
    ...notes.map((note) => findingCard(stage, pool, "Note:", note)),
  ];
  const more = cards.splice(MOST_FINDINGS_IN_SIGHT);
  const stacked = stack.map(({ change, removed, uncovers, jobs }, index) => {
    const run = `In a run ${index ? "that also has" : "with"} ${change}, to remove ${removed}`;
    return html("p", {}, `${run}, ${uncovers} displaces ${counted(jobs, "job")}.`);
  });
  return html(
    "div",
    {},
    ...(pool.label ? [html("h2", {}, `${pool.label}: `, html("code", {}, commandLine([scenario, ...flags])))] : []),
    html("p", { class: "opening" }, ...prose(stage, pool, diagnosis.summary)),
    ...caveats.split("\n\n").flatMap((section) => caveatCard(stage, pool, section.trim())),
    ...cards,
    ...folded(`${more.length} more`, more),
    ...folded("The causes stack", stacked),
    ...folded(counted(warnings.length, "warning"), warnings.map((text) => html("pre", {}, text))),
    ...(leftOut.length
      ? [html("p", { class: "notice left-out" }, html("b", {}, "Left out. "), ...prose(stage, pool, leftOut.join(" ")))]
      : []),
  );
}
