// Hostile text stays text, in the UI and in the HTML report. The content security policy
// is switched off here, so that these tests show that nothing depends on it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Site, eventually, kernelIs, launchBrowser, notebookURL } from './harness.js';

const [site, browser] = await Promise.all([new Site().start(), launchBrowser()]);
after(() => Promise.all([site.stop(), browser.close()]));

const attack = '<img src=x onerror=window.pwned=1>';
const markup = `${attack}<script>window.pwned=1</script><style>body{display:none}</style><iframe srcdoc="<script>parent.pwned=1</script>"></iframe>
<a href="javascript:window.pwned=1">link</a><form action="/"><input></form><div style="position:fixed;inset:0;z-index:99">cover</div>`;
const svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="window.pwned=1"><script>window.pwned=1</script></svg>';
const name = `${attack}.ipynb`;

mkdirSync(join(site.dir, 'lake'));
writeFileSync(join(site.dir, 'lake', `${attack}.csv`), 'a,b\n1,2\n');
site.write(name,
  { cell_type: 'markdown', source: `# Heading \\${attack}\n\n${markup}\n\n[x](javascript:window.pwned=1)` },
  {
    metadata: /** @type {object} */ ({ trusted: true, tags: ['skip-execution'] }),
    outputs: [{ 'text/html': markup }, { 'text/markdown': markup }, { 'text/plain': markup }, { 'image/svg+xml': svg }, { 'application/javascript': 'window.pwned=1' }]
      .map((data) => ({ output_type: 'display_data', data, metadata: {} })),
  },
  `CREATE TABLE "${attack}" AS SELECT '${attack}' AS "${attack}", 1 AS n FROM dual;\nSELECT * FROM "${attack}";\n%plot bar SELECT * FROM "${attack}"`,
  `%ls lake/\n%create_external keys lake/\nSELECT file$name FROM keys;\n%explain --analyze SELECT * FROM "${attack}" WHERE "${attack}" > '">${attack}'`,
  { source: `SELECT "${attack}" FROM dual`, metadata: { tags: ['raises-exception'] } });

/** @param {import('playwright-core').Page} page */
async function assertHarmless(page) {
  await page.locator('.output.failed', { hasText: attack }).waitFor();
  assert.equal(await page.locator('.lakebook-result td').first().textContent(), attack);
  assert.ok((await page.locator('.lakebook-result th').first().textContent())?.startsWith(attack));
  await page.locator('.lakebook-result td', { hasText: `${attack}.csv` }).nth(1).waitFor(); // Listed, and as FILE$NAME.
  assert.equal(await page.locator('body :is(script, style, iframe, form, [onerror], [onload], [href^=javascript])').count(), 0);
  assert.equal(await page.evaluate(() => 'pwned' in window), false);
}

test('in the UI, where opening a notebook runs nothing', async () => {
  const page = await browser.newPage({ bypassCSP: true });
  await page.goto(notebookURL(site.url, name));
  await kernelIs(page, 'idle');
  await page.getByRole('link', { name }).waitFor();
  assert.deepEqual(await page.locator('.count').allTextContents(), ['', '', '', '']);
  await page.getByRole('button', { name: 'Run this cell' }).nth(1).click(); // It would fail if anything covered the page.
  await page.getByRole('button', { name: 'Run this cell' }).nth(2).click();
  await page.getByRole('button', { name: 'Run this cell' }).nth(3).click();
  await page.getByRole('tab', { name: 'Tables' }).click();
  await page.locator('summary.row', { hasText: attack }).click();
  await assertHarmless(page);
  await eventually(() => site.read(name).includes('ORA-00904'));
});

test('in the report, which needs no other file', async () => {
  execFileSync('lakebook', ['run', name, '-o', 'report.html'], { cwd: site.dir });
  const page = await browser.newPage({ bypassCSP: true });
  await page.goto(pathToFileURL(join(site.dir, 'report.html')).href);
  await assertHarmless(page);
  assert.ok(await page.locator('img[src^="data:image/png"]').evaluate((image) => /** @type {HTMLImageElement} */ (image).naturalWidth));
});
