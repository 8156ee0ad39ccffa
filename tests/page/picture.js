// Remakes docs/report.png: the controls and the map of the two-countries report, as it opens.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { launch, openReport, writeReport } from "./browser.js";

const MARGIN = 10;

const browser = await launch();
const { page } = await openReport(browser, writeReport("run", "two-countries"), { colorScheme: "light" });
const [first, last] = [await page.locator("#controls").boundingBox(), await page.locator("#shapes").boundingBox()];
const y = first.y - MARGIN;
const clip = { x: 0, y, width: page.viewportSize().width, height: last.y + last.height + MARGIN - y };
const input = await page.screenshot({ fullPage: true, clip });
writeFileSync(new URL("../../docs/report.png", import.meta.url), execFileSync("pngquant", ["--nofs", "128", "-"], { input }));
await browser.close();
