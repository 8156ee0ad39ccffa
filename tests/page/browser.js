// Runs flocksim, and opens its reports in Chromium. scripts/test-page says where both are.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "flocksim-page-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
let reports = 0;

/** Returns what the command printed, and throws if it failed. */
export function flocksim(...words) {
  const options = { cwd: folder, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], maxBuffer: Infinity };
  return execFileSync(process.env.FLOCKSIM, words, options);
}

/** Saves a scenario where the commands run, and returns its name. JSON is YAML too. */
export function saveScenario(name, scenario) {
  writeFileSync(join(folder, name), JSON.stringify(scenario));
  return name;
}

/** Returns the path of the report that the command writes. */
export function writeReport(...words) {
  const path = join(folder, `report-${++reports}.html`);
  flocksim(...words, "--in-process", "--html", path);
  return path;
}

export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-lcd-text", "--disable-quic"] });
}

/** `complaints` gathers every console message, uncaught error, dialog and request but the page's own. */
export async function openReport(browser, path, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
  const address = pathToFileURL(path).href;
  const complaints = [];
  page.setDefaultTimeout(120000);
  page.on("console", (message) => complaints.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(`error: ${error.stack}`));
  page.on("request", (request) => request.url() === address || complaints.push(`request: ${request.url()}`));
  page.on("dialog", (dialog) => {
    complaints.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  await page.goto(address);
  return { page, complaints };
}
