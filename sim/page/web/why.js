// The chosen job's story, as `flocksim why` prints it, and the box that finds a job by its id.
import { byId, html } from "./dom.js";
import { commandLine } from "./words.js";
/** @import { Stage } from "./stage.js" */

/** The verdict, the slot that the job got, and the key that decided. */
const PARTS_TO_MARK = /^( {2}Verdict: .*| {2}> .*| {2}\* .*(?:\n {4}.*)*)/m;
const MOST_JOBS_SUGGESTED = 3000;

/** @param {Stage} stage */
function fillWhy({ choice, pools }) {
  if (!choice) {
    return;
  }
  const { pool, job } = choice;
  const { scenario, flags, lines, caveats } = pool.side;
  const story = job.story
    ? job.story.lines.map((place) => lines[place]).join("\n") + caveats
    : "The page had no room for this job's story. The command above tells it.";
  byId("why-title").textContent = `Job ${job.label}${pool.label ? `, ${pool.label.toLowerCase()}` : ""}`;
  byId("why-command").textContent = `$ ${commandLine(["flocksim", "why", scenario, job.label, ...flags])}`;
  byId("why-text").replaceChildren(...story.split(PARTS_TO_MARK).map((part, index) => (index % 2 ? html("mark", {}, part) : part)));
  byId("why-watch").hidden = !choice.run;
  byId("why").classList.toggle("on-the-left", pool === pools[1]);
}

/** @param {Stage} stage */
function watchPlacement(stage) {
  const { choice } = stage;
  if (choice?.run) {
    const { placed } = choice.run;
    const [moment] = stage.momentsAt(placed, [choice.pool]);
    stage.choose(choice.pool, undefined);
    byId("replay").scrollIntoView();
    stage.watch(moment && moment.to - moment.from < 60 ? moment : { from: placed - 1, to: placed + 3 });
  }
}

/** @param {Stage} stage */
function offerSearch(stage) {
  const input = byId("job", HTMLInputElement);
  const explained = stage.pools[0].jobs.filter(({ story }) => story).slice(0, MOST_JOBS_SUGGESTED);
  byId("job-names").append(...explained.map(({ label, story }) => html("option", { value: label }, story?.verdict ?? "")));
  input.addEventListener("input", () => input.setCustomValidity(""));
  byId("find").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = input.value.trim();
    // In a comparison, asking again turns to the other side.
    const pools = stage.choice?.job.label.endsWith(text) && stage.choice.pool === stage.pools[0] ? [...stage.pools].reverse() : stage.pools;
    const pool = pools.find((each) => each.jobsNamed(text).length);
    const jobs = pool?.jobsNamed(text) ?? [];
    if (pool && jobs.length === 1) {
      stage.choose(pool, jobs[0]);
    } else {
      const labels = jobs.slice(0, 3).map(({ label }) => label);
      input.setCustomValidity(jobs.length ? `Say which, such as ${labels.join(" or ")}.` : "The page has no such job.");
      input.reportValidity();
    }
  });
}

/** @param {Stage} stage */
export function showWhy(stage) {
  const panel = byId("why");
  /** @type {Element | null} */
  let opener = null;
  stage.follow(["choice"], () => {
    const heldFocus = panel.contains(document.activeElement);
    fillWhy(stage);
    panel.hidden = !stage.choice;
    panel.scrollTop = 0;
    // The timeline and the search box keep the keyboard, to go on to another job.
    if (stage.choice && document.activeElement instanceof HTMLButtonElement && !document.activeElement.form) {
      opener = document.activeElement;
      panel.focus({ preventScroll: true });
    } else if (!stage.choice && heldFocus && opener instanceof HTMLElement) {
      opener.focus({ preventScroll: true });
    }
  });
  byId("why-close").addEventListener("click", () => stage.choose(stage.pools[0], undefined));
  byId("why-watch").addEventListener("click", () => watchPlacement(stage));
  offerSearch(stage);
}
