// Usage: node tests/report/browser_test.mjs MEDIANT
// Opens the reports of small runs in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { fileURLToPath } from "node:url";

import { Browser } from "./browser.mjs";

const binary = resolve(process.argv[2]);
const data = fileURLToPath(new URL("../data", import.meta.url));
const folder = fs.mkdtempSync(join(tmpdir(), "mediant-report-"));
process.chdir(folder);

const TRAIT = `</script><img src onerror="ran=1">%41\\`;
const CATEGORY = "=<b>lipids</b>";
const GENE = "<svg/onload=ran=1>&amp;";
const STUDY = ["--bfile", `${data}/study/panel`, "--exposure", `${data}/study/mqtl`];

let browser;

function mediant(...words) {
  execFileSync(binary, [...words, "--quiet", "--threads", "1"], { stdio: "pipe" });
}

function readTable(path) {
  const [header, ...lines] = fs.readFileSync(path, "utf8").trimEnd().split("\n");
  const entries = (line) => line.split("\t").map((cell, i) => [header.split("\t")[i], cell]);
  return lines.map((line) => Object.fromEntries(entries(line)));
}

// A run of `mediate` in which a trait, a category and every gene are named in markup.
function mediateWithMarkup(out, ...options) {
  for (const type of ["besd", "esi"]) fs.copyFileSync(`${data}/study/eqtl.${type}`, `eqtl.${type}`);
  const genes = fs.readFileSync(`${data}/study/eqtl.epi`, "utf8");
  fs.writeFileSync(
    "eqtl.epi",
    genes.replace(/\tENSG0*(\d+)\t([+-])$/gm, (_, n, strand) => `\t${GENE}${n}\t${strand}`),
  );
  const traits = [`"${TRAIT.replaceAll('"', '""')}"`, "constructor", "007"].map(
    (name, i) => `${data}/study/trait${i + 1}.ma.gz\t${name}\t${i < 2 ? CATEGORY : "other"}\n`,
  );
  fs.writeFileSync("traits.tsv", `path\tname\tcategory\n${traits.join("")}`);
  mediant(
    "mediate",
    ...STUDY,
    "--mediator",
    "eqtl",
    "--outcome-list",
    "traits.tsv",
    ...options,
    "--out",
    out,
  );
}

const textOf = (selector) =>
  browser.run(
    (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent),
    selector,
  );

const figureTitles = () => textOf("figcaption > strong");

async function assertFigures(...titles) {
  const drawn = await figureTitles();
  for (const title of titles)
    assert.ok(
      drawn.some((own) => own.startsWith(title)),
      `no '${title}' among ${drawn}`,
    );
}

// What must hold of every page, whatever has been done to it.
async function assertSound() {
  await browser.untilDrawn();
  assert.deepEqual(browser.errors, []);
  const [page, ...others] = browser.requests;
  assert.match(page, /^file:.*\.html$/);
  assert.deepEqual(
    others.filter((url) => !url.startsWith("data:")),
    [],
  );
  const [text] = await textOf("main");
  assert.doesNotMatch(text, /NaN|undefined|null(?![ _:-])|Infinity|\[object/);
  assert.equal(
    (await textOf("figure .plot > svg, figure .plot > canvas")).length,
    (await figureTitles()).length,
  );
}

// Also goes through every entry of every menu.
async function open(prefix) {
  await browser.open(`${prefix}.html`);
  await assertSound();
  const sizes = await browser.run(() =>
    [...document.querySelectorAll("select")].map((menu) => menu.length),
  );
  for (const [menu, size] of sizes.entries()) {
    for (let entry = size - 1; entry >= 0; --entry) {
      await browser.run(
        (menu, entry) => {
          const node = document.querySelectorAll("select")[menu];
          node.selectedIndex = entry;
          node.dispatchEvent(new Event("change"));
        },
        menu,
        entry,
      );
      await assertSound();
    }
  }
}

const PAIR_ROWS = "#pairs > .data-table tbody tr";

async function search(words) {
  await browser.run((words) => {
    const box = document.querySelector("#pairs input");
    box.value = words;
    box.dispatchEvent(new Event("input"));
  }, words);
  return textOf(PAIR_ROWS);
}

async function click(selector, text = "") {
  await browser.run(
    (selector, text) =>
      [...document.querySelectorAll(selector)]
        .find((node) => node.textContent.includes(text))
        .click(),
    selector,
    text,
  );
  await assertSound();
}

describe("the report", () => {
  before(async () => {
    browser = await Browser.start();
    mediateWithMarkup("run", "--min-pairs", "4", "--sensitivity", "--p-mediator", "0.005");
  });

  after(async () => {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  });

  it("of mediate states the pooled proportion and the settings, and has every figure", async () => {
    await open("run");
    const [pooled] = readTable("run.pooled.tsv");
    const [estimate, lower, upper] = ["", "_lower", "_upper"].map(
      (end) => `${(100 * pooled[`mp_corrected${end}`]).toFixed(1)}%`,
    );
    assert.deepEqual(await textOf(".headline strong"), [
      `${estimate} (95% CI ${lower} to ${upper})`,
    ]);
    assert.match((await textOf(".methods"))[0], /P < 10⁻⁶ within 1,000 kb.*P < 0\.005.*doi:/);
    const flow = await textOf("header figure text");
    assert.ok(flow.includes(`${readTable("run.total.tsv").length} pairs`));
    await assertFigures("Flow", "Mediation proportion", "Direct against", "Locus", "Path");
    await assertFigures(
      "Instruments",
      "Leave-one-out",
      "Determinants",
      "Sensitivity",
      "Manhattan",
      "QQ",
    );
  });

  it("draws the locus of the pair that is chosen", async () => {
    const pair = readTable("run.mediation.tsv").findLast(
      (row) => row.outcome === "007" && row.status === "ok",
    );
    const title = `Locus of ${pair.exposure} and 007.`;
    assert.ok(!(await figureTitles()).includes(title));
    assert.equal((await search(`${pair.exposure} 007`)).length, 1);
    await click(PAIR_ROWS);
    assert.ok((await figureTitles()).includes(title));

    // A mark for each variant of the table of loci, and one for each instrument on the outcome's track.
    const own = (row) => row.exposure === pair.exposure && row.outcome === "007";
    const tracks = readTable("run.loci.tsv").filter((row) => own(row) && row.role !== "candidate");
    const fitted = readTable("run.instruments.tsv").filter(
      (row) => own(row) && ["total", "direct"].includes(row.fit),
    );
    const marks = await browser.run(() =>
      [...document.querySelectorAll("[aria-label^=Locus] .mark-symbol.role-mark")].map(
        (group) => group.children.length,
      ),
    );
    assert.deepEqual(
      tracks.map((_, i) => marks[2 * i]),
      tracks.map((track) => track.positions.split(",").length),
    );
    assert.equal(marks[1], new Set(fitted.map((row) => row.variant)).size);
  });

  it("sorts and searches the pairs", async () => {
    assert.deepEqual(await search("no such pair"), []);
    await search("");
    await click("#pairs th button", "Total");
    const totals = (await textOf(`${PAIR_ROWS} td:nth-child(5)`)).map((text) =>
      Number(text.replace("−", "-")),
    );
    assert.ok(totals.length > 5 && totals[0] < 0);
    assert.deepEqual(
      totals,
      [...totals].sort((a, b) => a - b),
    );
  });

  it("keeps markup in names as text", async () => {
    assert.ok((await search("onerror")).every((row) => row.includes(TRAIT) && row.includes(GENE)));
    await click(PAIR_ROWS);
    assert.ok((await textOf(".pair-view h3"))[0].endsWith(TRAIT));
    const labels = await textOf("svg text");
    for (const name of [`Outcome: ${TRAIT}`, `Mediator: ${GENE}`, CATEGORY])
      assert.ok(
        labels.some((label) => label.startsWith(name)),
        name,
      );

    await browser.run(() => {
      const point = document.querySelector("[aria-label^=Direct] .mark-symbol.role-mark path");
      point.dispatchEvent(new PointerEvent("pointermove", { bubbles: true }));
    });
    assert.match((await textOf(".tip"))[0], /^cg\d+ → .*\n.* mediated$/);
    assert.deepEqual(await textOf("img, b, svg[onload], main script"), []);
    assert.equal(await browser.run(() => window.ran), undefined);
  });

  it("saves a figure as SVG and as PNG", async () => {
    const svg = await browser.save("Locus", "SVG");
    assert.match(svg.name, /^run_locus_of_cg\w+\.svg$/);
    const parsed = await browser.run((text) => {
      const image = new DOMParser().parseFromString(text, "image/svg+xml");
      const { nodeName, textContent, width } = image.documentElement;
      return {
        nodeName,
        textContent,
        width: width.baseVal.value,
        odd: image.querySelectorAll("parsererror, img, script").length,
      };
    }, svg.bytes.toString());
    assert.deepEqual([parsed.nodeName, parsed.odd], ["svg", 0]);
    assert.ok(parsed.textContent.includes(TRAIT));

    const png = await browser.save("Locus", "PNG");
    assert.equal(png.bytes.toString("latin1", 1, 4), "PNG");
    assert.equal(png.bytes.readUInt32BE(16), 4 * parsed.width);
    await assertSound();
  });

  it("is drawn from the tables of the first release, with or without their log", async () => {
    const later = /corrected|indirect|_loo_|_panel_|fragility|heidi|linkage|mp_without/;
    for (const name of [
      "total",
      "mediation",
      "mediators",
      "instruments",
      "pooled",
      "sensitivity",
    ]) {
      const lines = fs
        .readFileSync(`run.${name}.tsv`, "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => line.split("\t"));
      const kept = lines.map((cells) =>
        cells.filter((_, i) => !later.test(lines[0][i])).join("\t"),
      );
      fs.writeFileSync(`old.${name}.tsv`, `${kept.join("\n")}\n`);
    }
    mediant("report", "old");
    await browser.open("old.html");
    await assertSound();
    fs.writeFileSync("old.log", fs.readFileSync("run.log", "utf8").replace(/^Defaults:.*\n/m, ""));
    mediant("report", "old");
    await browser.open("old.html");
    await assertSound();
    const [{ mp }] = readTable("old.pooled.tsv");
    assert.ok((await textOf(".headline strong"))[0].startsWith(`${(100 * mp).toFixed(1)}%`));
    assert.match((await textOf(".methods"))[0], /r² ≤ 0\.05.*P < 0\.005/);
    await assertFigures("Locus", "Path", "Instruments");
  });

  it("reads the same from tables saved with decimal commas and empty cells", async () => {
    const lists = /^(positions|abs_z|(beta|se)_mediator)$/;
    for (const file of fs.readdirSync(".").filter((name) => name.startsWith("run."))) {
      const copy = file.replace("run.", "saved.");
      fs.copyFileSync(file, copy);
      if (!file.endsWith(".tsv")) continue;
      const lines = fs
        .readFileSync(file, "utf8")
        .split("\n")
        .map((line) => line.split("\t"));
      const save = (cell, i) =>
        cell === "NA" ? "" : lists.test(lines[0][i]) ? cell : cell.replace(/^(-?\d+)\./, "$1,");
      fs.writeFileSync(copy, lines.map((cells) => cells.map(save).join("\t")).join("\n"));
    }
    const numbersOf = async (prefix) => {
      await open(prefix);
      return [await textOf(".headline"), await textOf("td")];
    };
    mediant("report", "saved");
    assert.deepEqual(await numbersOf("saved"), await numbersOf("run"));
  });

  it("says so when nothing is found", async () => {
    for (const [option, value, expected] of [
      ["--min-instruments", "500", /^No exposure has a significant effect/],
      ["--p-mediator", "1e-300", /^No mediator was found/],
    ]) {
      mediateWithMarkup("none", option, value, "--min-pairs", "100");
      await browser.open("none.html");
      await assertSound();
      assert.match((await textOf(".headline"))[0], expected);
    }
  });

  it("of pool and of determinants has the forest", async () => {
    for (const command of [
      ["pool", "run.mediation.tsv"],
      ["determinants", "run"],
    ]) {
      mediant(...command, "--min-pairs", "3", "--out", "groups");
      await open("groups");
      await assertFigures("Mediation proportion");
    }
  });

  it("of mr counts the significant pairs and draws the chosen one", async () => {
    mediant("mr", ...STUDY, "--outcome", "eqtl", `${data}/study/trait1.ma.gz`, "--out", "mr");
    await open("mr");
    const tested = readTable("mr.mr.tsv").filter((row) => row.status === "ok");
    const found = tested.filter((row) => row.p < 0.05 / tested.length);
    assert.match(
      (await textOf(".headline"))[0].replaceAll(",", ""),
      new RegExp(`^${found.length} of ${tested.length} `),
    );
    const { exposure } = found.find((row) => row.outcome === "trait1");
    await search(`${exposure} trait1`);
    await click(PAIR_ROWS);
    await assertFigures("Manhattan", "QQ", `Instruments of ${exposure} on trait1`);
  });

  it("of smut gives each outcome's effects on its own scale", async () => {
    mediant(
      ..."simulate study --mb 2 --density 100 --traits 0 --panel 20 --population 200 --cohort 200 --out s".split(
        " ",
      ),
    );
    mediant(
      ..."smut --bfile s/cohort --mediator s/expression.bed.gz --pheno s/phenotypes.tsv --window-kb 100 --joint".split(
        " ",
      ),
      ..."--type binary,continuous,count,survival --outcome-col binary,continuous,count".split(" "),
      ..."--time-col time --event-col status --out smut".split(" "),
    );
    await open("smut");
    await assertFigures("Manhattan", "QQ", "The two tests", "Top mediators of binary");
    const [best] = readTable("smut.smut.tsv")
      .filter((row) => row.outcome === "binary" && row.status === "ok")
      .sort((a, b) => a.p_iut_corrected - b.p_iut_corrected);
    const labels = await textOf("[aria-label^=Top] text");
    assert.ok(labels.includes("Odds ratio per unit of the mediator"));
    assert.ok(
      labels
        .find((label) => label.includes(" to "))
        .startsWith(Math.exp(best.theta).toPrecision(3)),
    );
    assert.equal((await textOf("#together table")).length, 2);
  });

  it("of each simulation has its curves", async () => {
    mediant(
      ..."simulate mediation --replicates 20 --n-mediator 3000,30000 --mp 0.2,0.5 --out bias".split(
        " ",
      ),
    );
    await open("bias");
    await assertFigures("Bias of the proportion", "Mediators selected", "Instrument strength");
    mediant(
      ..."simulate smut --type survival --n 60 --null-snps 5 --population 200 --replicates 4".split(
        " ",
      ),
      ..."--theta 0,0.3 --c-beta 0,1 --methods smut,lasso --out power".split(" "),
    );
    await open("power");
    await assertFigures("Power", "Type-I error where θ", "Type-I error where c_beta", "Bias");
    mediant(
      "simulate",
      "linkage",
      ...STUDY,
      "--mediator",
      "eqtl",
      "--draws",
      "100",
      "--out",
      "linkage",
    );
    await open("linkage");
    await assertFigures("Links");
  });
});
