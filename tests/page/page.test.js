// Uses the report as a reader does. Every test also fails on any console message or request.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { flocksim, launch, openReport, saveScenario, writeReport } from "./browser.js";

const browser = await launch();
const twoCountries = writeReport("run", "two-countries");

async function check(name, report, steps, options) {
  await test(name, async () => {
    const { page, complaints } = await openReport(browser, report, options);
    try {
      await steps(page);
    } finally {
      await page.close();
      assert.deepEqual(complaints, []);
    }
  });
}

const textOf = (page, selector) => page.locator(selector).textContent();
const stateOf = (page, host) => page.locator(`.map [data-name="${host}"]`).getAttribute("data-state");
const taken = async (page, realm, side = 0) =>
  parseInt(await page.locator(`[data-realm="${realm}"] .tally`).nth(side).textContent());
/** The slider has a thousand steps over the stretch in view. */
const slideTo = (page, share) => page.locator("#slider").fill(String(Math.round(1000 * share)));
const shapesOf = async (page, kind) => (await page.locator(`[data-kind="${kind}"]`).getAttribute("d")).split("M").slice(1);
const still = { reducedMotion: "reduce" };

/** Clicks the lower left of a row's bars, or of its dots, and returns the job that the page opened. */
async function clickJob(page, host, { side = 0, look = ".runs" } = {}) {
  const bars = page.locator(".timeline").nth(side).locator(`[data-name="${host}"] ${look}`).first();
  await bars.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x, y, height } = await bars.boundingBox();
  await page.mouse.click(x + 3, y + height - 1);
  return (await textOf(page, "#why-title")).match(/^Job ([^,]+)/)[1];
}

function smallPool(more) {
  return {
    format: 1,
    config: "CONDOR_HOST = cm.example",
    realms: { SITE: {} },
    hosts: [
      { name: "cm.example", daemons: ["collector", "negotiator", "schedd"] },
      { name: "exec.example", daemons: ["startd"], cpus: 4 },
    ],
    ...more,
  };
}

for (const { name } of JSON.parse(flocksim("list", "--json")).scenarios) {
  const report = name === "two-countries" ? twoCountries : writeReport("run", name);
  await check(`${name} opens with its diagnosis, and each moment can be shown`, report, async (page) => {
    const { summary } = JSON.parse(flocksim("why", name, "--json"));
    assert.equal(await textOf(page, ".opening"), summary.replaceAll("`", ""));
    const chips = await page.locator("#moments button").all();
    assert.ok(chips.length > 0);
    for (const chip of chips) {
      await chip.dispatchEvent("click");
      await page.keyboard.press("c");
      assert.equal(await chip.getAttribute("aria-current"), "true");
    }
    const values = await page.locator("main *").evaluateAll((all) => all.flatMap((each) => [...each.attributes].map(({ value }) => value)));
    assert.doesNotMatch(`${await textOf(page, "main")} ${values}`, /NaN|Infinity|\[object/);
  }, still);
}

await check("the slider moves the map", twoCountries, async (page) => {
  const runs = JSON.parse(flocksim("run", "two-countries", "--in-process", "--json")).jobs.flatMap((job) => job.runs);
  for (const minute of [3, 9, 12, 18]) {
    await slideTo(page, minute / 20);
    assert.equal(await textOf(page, "#clock"), `0:${String(minute).padStart(2, "0")}:00`);
    const running = runs.filter(({ start, end }) => start <= minute * 60 && minute * 60 < end);
    for (const realm of ["COUNTRY_A", "COUNTRY_B"]) {
      assert.equal(await taken(page, realm), running.filter((run) => run.realm === realm).length);
    }
    const used = await page.locator('.map [data-name="linux03.b.example"]').getAttribute("data-used");
    assert.equal(Number(used), running.filter(({ host }) => host === "linux03.b.example").length);
  }
});

await check("the leftover race can be seen: claims move, and the near side fills first", twoCountries, async (page) => {
  await page.getByRole("button", { name: "Leftover race" }).first().click();
  await slideTo(page, 0.3);
  const [claims, nearEarly] = [await shapesOf(page, "claim"), await taken(page, "COUNTRY_A")];
  assert.ok(claims.length > 10 && (await shapesOf(page, "leftovers offered")).length > 0);
  await slideTo(page, 0.5);
  assert.notDeepEqual(await shapesOf(page, "claim"), claims);
  const [near, far] = [await taken(page, "COUNTRY_A"), await taken(page, "COUNTRY_B")];
  assert.ok(near > nearEarly && near > 2 * far, `${nearEarly}, then ${near} against ${far}`);
}, still);

await check("a moment plays in slow motion, and Space pauses it", twoCountries, async (page) => {
  await page.getByRole("button", { name: "Leftover race" }).nth(1).click();
  await page.waitForFunction(() => /^0:10:2\S+ 0\.\d+×$/.test(document.getElementById("clock").textContent));
  await page.locator("#slider").press("Space");
  assert.equal(await textOf(page, "#play"), "Play");
  const paused = await textOf(page, "#clock");
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  assert.equal(await textOf(page, "#clock"), paused);
});

await check("a failover can be seen", writeReport("run", "had-failover"), async (page) => {
  await page.getByRole("button", { name: "Failover to cm2.example" }).click();
  const seen = [];
  for (let share = 0; share <= 1; share += 0.1) {
    await slideTo(page, share);
    seen.push(`${await stateOf(page, "cm1.example")}/${await stateOf(page, "cm2.example")}`);
  }
  assert.deepEqual([...new Set(seen)], ["negotiating/", "down/", "down/election", "down/negotiating"]);
}, still);

await check("a click on a job gives the explanation of the command", twoCountries, async (page) => {
  for (const host of ["linux07.a.example", "linux02.b.example"]) {
    const job = await clickJob(page, host);
    const story = await textOf(page, "#why-text");
    assert.equal(story, flocksim("why", "two-countries", job));
    assert.ok(story.includes(`ran on ${host}`) && story.includes("sorted, best first"));
    assert.equal(await textOf(page, "#why-command"), `$ flocksim why two-countries '${job}'`);
    await page.keyboard.press("Escape");
    assert.ok(await page.locator("#why").isHidden());
  }
});

await check("the keyboard reaches jobs, moments, colours and the theme", twoCountries, async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("1.7\n");
  assert.match(await page.locator("#job").evaluate((input) => input.validationMessage), /Say which/);
  await page.locator("#job").fill("submit.b.example#1.7");
  await page.keyboard.press("Enter");
  assert.equal(await textOf(page, "#why-text"), flocksim("why", "two-countries", "submit.b.example#1.7"));

  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  const machine = async () => (await textOf(page, "#why-text")).match(/ran on ([\w.]+\w)/)[1];
  const first = await machine();
  await page.keyboard.press("ArrowRight");
  assert.notEqual(await textOf(page, "#why-title"), "Job submit.b.example#1.7");
  assert.equal(await machine(), first);
  await page.keyboard.press("ArrowUp");
  assert.notEqual(await machine(), first);

  await page.keyboard.press("n");
  await page.keyboard.press("n");
  assert.match(await textOf(page, "#clock"), /^0:10:/);
  await page.keyboard.press("c");
  assert.match(await textOf(page, "#colours"), /negotiated.*leftover/);
  const paper = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  assert.equal(await paper(), "rgb(17, 21, 27)");
  await page.keyboard.press("t");
  assert.equal(await paper(), "rgb(255, 255, 255)");
}, { ...still, colorScheme: "dark" });

const change = ["--set", "NEGOTIATOR_DEPTH_FIRST=true"];
await check("a comparison has both sides on one clock", writeReport("compare", "two-countries", "--seeds", "1", ...change), async (page) => {
  await slideTo(page, 0.15);
  assert.ok((await taken(page, "COUNTRY_A", 0)) > 100);
  assert.deepEqual([await taken(page, "COUNTRY_A", 1), await taken(page, "COUNTRY_B", 1)], [0, 200]);
  const job = await clickJob(page, "linux02.b.example", { side: 1 });
  assert.equal(await textOf(page, "#why-text"), flocksim("why", "two-countries", job, ...change));
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Before: Leftover race" }).first().click();
  await slideTo(page, 0.4);
  const [before, after] = await page.locator(".caption").allTextContents();
  assert.match(before, /COUNTRY_A gets \d+/);
  assert.match(after, /All go to COUNTRY_B/);
}, still);

const MARKUP = "<img/src=x/onerror=alert(1)></script><!--&amp;";
const marked = saveScenario("<b>it's.yaml", smallPool({
  title: MARKUP,
  assumed: [MARKUP],
  realms: { [MARKUP]: {} },
  jobs: ["ana", MARKUP].map((owner) => ({ owner, runtime: "5m", submit: `rank = Name == "${MARKUP}"\nqueue 2` })),
}));
const markedReport = writeReport("run", marked);
// A scenario cannot have such a host, so this one is put into the page's data afterwards.
const hostMarkup = JSON.stringify(`exec${MARKUP}`).replaceAll("<", "\\u003c");
writeFileSync(markedReport, readFileSync(markedReport, "utf8").replace('"name":"exec.example"', `"name":${hostMarkup}`));

await check("names with HTML show as text", markedReport, async (page) => {
  assert.throws(() => flocksim("run", saveScenario("host.yaml", smallPool({ hosts: [{ name: MARKUP, daemons: ["schedd"] }] }))), /is not a host name/);
  assert.equal(await textOf(page, "h1"), MARKUP);
  assert.equal(await page.title(), `${MARKUP} - flocksim`);
  assert.ok((await textOf(page, "#subtitle")).includes("'<b>it'\\''s.yaml'"));
  for (const selector of ["#colours", ".realm-name", ".machine title", "#diagnoses"]) {
    assert.ok((await textOf(page, selector)).includes(MARKUP), selector);
  }
  await page.locator("#job").fill("2.0");
  await page.keyboard.press("Enter");
  assert.equal(await textOf(page, "#why-text"), flocksim("why", marked, "2.0"));
  assert.ok((await textOf(page, "#why-text")).includes(MARKUP));
  await page.keyboard.press("Escape");
  await page.locator(".timeline .runs").first().hover({ force: true });
  assert.ok((await textOf(page, "#tip")).includes(`exec${MARKUP}`));
  assert.equal(await page.locator("img").count(), 0);
});

await test("the policy stops a script that is slipped into the page", async () => {
  const report = writeReport("run", "rank-memory");
  writeFileSync(report, readFileSync(report, "utf8").replace("<main>", "<main><script>window.slipped = true</script>"));
  const { page, complaints } = await openReport(browser, report);
  assert.equal(await page.evaluate(() => window.slipped), undefined);
  assert.match(complaints.join(), /Content Security Policy/);
  await page.close();
});

const atWork = saveScenario("at-work.yaml", smallPool({
  until: "3h",
  assumed: ["The runtime is a guess."],
  jobs: [{ runtime: "1h", running: { host: "exec.example", for: "30m" }, submit: "queue 3" }],
}));
await check("a pool that is already at work opens as it was found", writeReport("run", atWork), async (page) => {
  assert.equal(await textOf(page, "#clock"), "0:00:00");
  assert.equal(await taken(page, "SITE"), 3);
  assert.match(await textOf(page, "#diagnoses"), /The runtime is a guess/);
});

await check("a run without jobs has a page too", writeReport("run", saveScenario("idle.yaml", smallPool({}))), async (page) => {
  await page.locator(".timeline").press("ArrowRight");
  await slideTo(page, 1);
  assert.equal(await taken(page, "SITE"), 0);
});

const large = saveScenario("large.yaml", smallPool({
  until: "100m",
  hosts: [smallPool().hosts[0], { name: "exec{001..150}.example", daemons: ["startd"], cpus: 4 }],
  jobs: [{ runtime: "1m", repeat: { every: "2m", times: 41 }, submit: "queue 1000" }],
}));
const largeReport = writeReport("run", large);
await check("a large run stays small, says what it left out, and still explains jobs", largeReport, async (page) => {
  assert.ok(statSync(largeReport).size < 10e6);
  assert.match(await textOf(page, ".left-out"), /150 machines .* 41000 runs .* explains \d+ of the 41000 jobs/);
  await slideTo(page, 0.5);
  assert.ok((await taken(page, "SITE")) > 300);
  assert.match(await textOf(page, ".tally"), /\(mean\)/);
  const job = await clickJob(page, "exec001.example", { look: ".explained" });
  assert.equal(await textOf(page, "#why-text"), flocksim("why", large, job));
});

await browser.close();
