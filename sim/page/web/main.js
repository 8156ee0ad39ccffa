import { showControls } from "./controls.js";
import { diagnosisPanel } from "./diagnosis.js";
import { byId, html } from "./dom.js";
import { showLegends } from "./legend.js";
import { showMap } from "./map.js";
import { Pool } from "./pool.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { showWhy } from "./why.js";
import { commandLine } from "./words.js";
/** @import { Report } from "./types.js" */

/**
 * @param {Stage} stage
 * @param {string | null} figures
 */
function showWords(stage, figures) {
  const { title, scenario, flags, seed } = stage.pools[0].side;
  document.title = `${title} - flocksim`;
  document.body.classList.toggle("comparison", figures !== null);
  byId("title").textContent = title;
  byId("subtitle").textContent =
    figures === null
      ? `${commandLine(["flocksim", "run", scenario, ...flags])} · a simulation, with seed ${seed}`
      : `flocksim compare · a simulation; the diagnoses, maps and timelines are those of seed ${seed}`;
  byId("diagnoses").append(...stage.pools.map((pool) => diagnosisPanel(stage, pool)));
  byId("figures").append(figures === null ? "" : html("pre", {}, figures));
  byId("summaries").append(...stage.pools.flatMap(({ label, side }) => [label && html("h3", {}, label), html("pre", {}, side.summary)]));
}

/**
 * The page opens paused in the thick of the moment that matters most, or else at the start.
 * @param {Stage} stage
 */
function openingTime({ moments }) {
  const most = Math.max(...moments.map(({ interest }) => interest));
  const moment = moments.find(({ interest }) => interest === most);
  return moment ? moment.at + (moment.to - moment.at) * 0.45 : 0;
}

/** @param {Report} report */
function showReport({ sides, figures }) {
  const labels = sides.length > 1 ? ["Before", "After"] : [""];
  const stage = new Stage(sides.map((side, index) => new Pool(side, labels[index])));
  stage.time = openingTime(stage);
  showWords(stage, figures);
  showControls(stage);
  showLegends(stage);
  showWhy(stage);
  // Every column must be there before the first is measured.
  const [maps, timelines] = ["maps", "timelines"].map((id) => sides.map(() => byId(id).appendChild(html("div"))));
  stage.pools.forEach((pool, index) => {
    showMap(stage, pool, maps[index]);
    new Timeline(stage, pool, timelines[index]);
  });
}

showReport(JSON.parse(byId("data").textContent ?? ""));
