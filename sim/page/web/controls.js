// The bar above the map, the list of moments, and the keys that stand for them.
import { button, byId, dress, html, setText } from "./dom.js";
import { COLOURINGS } from "./pool.js";
import { clockText } from "./words.js";
/** @import { Stage } from "./stage.js" */

const SPEEDS = [0.01, 0.1, 0.25, 1, 10, 60, 600, 3600];
const ZOOM_FACTOR = 3;
const SECONDS_TO_A_STEP = 0.15; // Of playing.

/** @param {number} speed */
function speedText(speed) {
  return `${Number(speed.toPrecision(speed < 100 ? 2 : 4))}×`;
}

/** @param {Stage} stage */
function togglePlay(stage) {
  stage[stage.playing ? "pause" : "play"]();
}

/** @param {Stage} stage */
function connectClock(stage) {
  const slider = byId("slider", HTMLInputElement);
  const speed = byId("speed", HTMLSelectElement);
  const steps = Number(slider.max);
  speed.append(html("option", { value: 0 }, "Auto speed"), ...SPEEDS.map((value) => html("option", { value }, speedText(value))));
  speed.addEventListener("change", () => {
    stage.speed = Number(speed.value);
    stage.seek(stage.time);
  });
  slider.addEventListener("input", () => {
    const { from, to } = stage.view;
    stage.seek(from + ((to - from) * slider.valueAsNumber) / steps);
  });
  byId("play").addEventListener("click", () => togglePlay(stage));
  stage.follow(["time"], () => {
    const { time, view } = stage;
    const pace = stage.speedAt(time);
    const clock = clockText(time, pace < 0.1 ? 3 : pace < 10 ? 2 : 0);
    slider.valueAsNumber = (steps * (time - view.from)) / (view.to - view.from);
    dress(slider, { "aria-valuetext": clock });
    setText(byId("clock"), stage.playing ? `${clock} ${speedText(pace)}` : clock);
    setText(byId("play"), stage.playing ? "Pause" : "Play");
  });
}

/** @param {Stage} stage */
function connectView(stage) {
  const colouring = byId("colouring", HTMLSelectElement);
  colouring.append(...COLOURINGS.map((name, value) => html("option", { value }, `Colour: ${name}`)));
  colouring.addEventListener("change", () => stage.colourBy(colouring.selectedIndex));
  stage.follow(["colouring"], () => (colouring.selectedIndex = stage.colouring));
  byId("zoom-in").addEventListener("click", () => stage.zoom(ZOOM_FACTOR));
  byId("zoom-out").addEventListener("click", () => stage.zoom(1 / ZOOM_FACTOR));
  byId("whole-run").addEventListener("click", () => stage.showWholeRun());
  stage.follow(["view"], () => byId("whole-run").classList.toggle("primary", stage.isZoomed()));
}

/**
 * Returns a function that plays the next moment, or with -1 the one before.
 * @param {Stage} stage
 */
function connectMoments(stage) {
  const { moments } = stage;
  /** @param {number} index */
  function watch(index) {
    byId("replay").scrollIntoView();
    stage.watch(moments[index]);
  }
  const chips = moments.map(({ at, title, pool }, index) =>
    button({}, () => watch(index), html("b", {}, `▶\uFE0E ${clockText(at)}`), pool.label ? `${pool.label}: ${title}` : title),
  );
  byId("moments").append(...chips);
  stage.follow(["time"], () => {
    const current = stage.momentsAt(stage.time);
    chips.forEach((chip, index) => dress(chip, { "aria-current": String(current.includes(moments[index])) }));
  });
  return (/** @type {number} */ direction) => {
    const inView = moments.map((moment) => stage.isShowing(moment));
    const shown = direction > 0 ? inView.lastIndexOf(true) : inView.indexOf(true);
    const ended = moments.filter(({ to }) => to < stage.time).length;
    const index = shown >= 0 ? shown + direction : ended + Math.min(direction, 0);
    if (moments[index]) {
      watch(index);
    }
  };
}

/** Returns a function that changes between light and dark. */
function connectTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  /** @param {boolean} isDark */
  function setTheme(isDark) {
    dataset.theme = isDark ? "dark" : "light";
    byId("theme").textContent = isDark ? "Light" : "Dark";
  }
  const toggle = () => setTheme(dataset.theme !== "dark");
  setTheme(system.matches);
  system.addEventListener("change", () => setTheme(system.matches));
  byId("theme").addEventListener("click", toggle);
  return toggle;
}

/**
 * Whether the key means something to the element that has the focus.
 * @param {KeyboardEvent} event
 */
function belongsToElement({ key, target }) {
  const takers = key === " " ? "button, summary, select, #job" : "select, #job";
  return key !== "Escape" && target instanceof Element && target.matches(takers);
}

/** @param {Stage} stage */
export function showControls(stage) {
  connectClock(stage);
  connectView(stage);
  const watchNext = connectMoments(stage);
  /** @param {number} direction */
  function step(direction) {
    stage.pause();
    stage.advance(direction * SECONDS_TO_A_STEP);
  }
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    " ": () => togglePlay(stage),
    n: () => watchNext(1),
    p: () => watchNext(-1),
    ".": () => step(1),
    ",": () => step(-1),
    "+": () => stage.zoom(ZOOM_FACTOR),
    "=": () => stage.zoom(ZOOM_FACTOR),
    "-": () => stage.zoom(1 / ZOOM_FACTOR),
    0: () => stage.showWholeRun(),
    c: () => stage.colourBy((stage.colouring + 1) % COLOURINGS.length),
    t: connectTheme(),
    "/": () => byId("job").focus(),
    escape: () => stage.choose(stage.pools[0], undefined),
  };
  addEventListener("keydown", (event) => {
    const action = keys[event.key?.toLowerCase()];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey && !belongsToElement(event)) {
      event.preventDefault();
      action();
    }
  });
}
