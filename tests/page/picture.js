// Remakes docs/report.png: the two-countries report as it opens, down to the end of its map.
import { fileURLToPath } from "node:url";
import { launch, openReport, writeReport } from "./browser.js";

const browser = await launch();
const { page } = await openReport(browser, writeReport("run", "two-countries"), { colorScheme: "light" });
const legend = await page.locator("#shapes").boundingBox();
await page.screenshot({
  path: fileURLToPath(new URL("../../docs/report.png", import.meta.url)),
  fullPage: true,
  clip: { x: 0, y: 0, width: page.viewportSize().width, height: legend.y + legend.height + 12 },
});
await browser.close();
