// The browser UI, driven as a user drives it, against the real server and kernel.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Site, endlessQuery, eventually, kernelIs, launchBrowser, notebookURL, openPage, press, token, unreliableLink } from './harness.js';

/** @import { Page } from 'playwright-core' */

const [site, browser] = await Promise.all([new Site().start(), launchBrowser()]);
after(() => Promise.all([site.stop(), browser.close()]));

/** @param {import('node:test').TestContext} t @param {string} name */
async function open(t, name, url = site.url) {
  const page = await openPage(t, browser, notebookURL(url, name));
  await kernelIs(page, 'idle');
  return page;
}

/** @param {Page} page */
const sources = (page) => page.locator('.cell .input').evaluateAll((inputs) => inputs.map((input) => input.textContent.trim()));
/** @param {Page} page @param {string} text */
const output = (page, text) => page.locator('.output', { hasText: text }).first().waitFor();
/** @param {Page} page */
const saved = (page) => page.locator('.file-state', { hasText: /^Saved$/ }).waitFor();
/** @param {Page} page @param {string} name */
const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

test('sign in, make a notebook, run, plot, rename, save and reload', async (t) => {
  const page = await openPage(t, browser, site.url);
  await page.getByLabel('token').fill(token);
  await click(page, 'Sign in');
  await page.locator('.cards button').click();
  await kernelIs(page, 'idle');
  await press(page, 'Enter');
  await page.keyboard.insertText('CREATE TABLE squares AS SELECT LEVEL AS n, LEVEL * LEVEL AS square FROM dual CONNECT BY LEVEL <= 9');
  await press(page, 'Shift+Enter');
  await page.keyboard.insertText('%plot line SELECT n, square FROM squares');
  await press(page, 'Control+Enter');
  await page.waitForFunction(() => /** @type {HTMLImageElement | null} */ (document.querySelector('.output img'))?.naturalWidth);

  await page.locator('header .title').click();
  await page.keyboard.type('squares\n');
  await page.waitForURL(/#\/squares.ipynb$/);
  await press(page, 'Control+s');
  await saved(page);
  assert.match(site.read('squares.ipynb'), /"image\/png"[^]*"name": "lakebook"/);

  await page.reload();
  await page.locator('.output img').waitFor();
  await page.getByRole('tab', { name: 'Tables' }).click();
  await click(page, 'Show the first rows of SQUARES');
  await output(page, '81');
});

test('cells are added, moved, converted, merged, deleted and restored by keyboard', async (t) => {
  site.write('keys.ipynb', 'one', 'two', 'three');
  const page = await open(t, 'keys.ipynb');
  for (const [keys, want] of Object.entries({
    'j Control+Shift+ArrowUp': 'two,one,three',
    'd d': 'one,three',
    'z': 'two,one,three',
    'b Enter x Escape': 'two,x,one,three',
    'Shift+J x j v': 'two,three,x,one',
    'Shift+M': 'two,three,xone',
    'z z z Shift+Z': 'two,three',
    'k k Enter ArrowRight Control+Shift+Minus Escape m': 't,wo,three',
  })) {
    await press(page, ...keys.split(' '));
    assert.equal((await sources(page)).join(), want, keys);
  }
  await saved(page);
  const { cells } = JSON.parse(site.read('keys.ipynb'));
  assert.deepEqual(Object.keys(cells[1]), ['cell_type', 'id', 'metadata', 'source']);
  assert.equal(new Set(cells.map((/** @type {CellData} */ { id }) => id)).size, 3);
});

test('completion, help and the place of an error are right after an emoji', async (t) => {
  site.write('help.ipynb', "SELECT '😀', nosuch FROM dua");
  const page = await open(t, 'help.ipynb');
  await press(page, 'Enter', 'End', 'Tab');
  await page.getByRole('option', { name: /dual/i }).waitFor();
  await press(page, 'Tab');
  assert.match((await sources(page))[0], /^SELECT '😀', nosuch FROM dual$/i);
  await press(page, 'Shift+Enter');
  assert.equal(await page.locator('.cm-lintRange-error').textContent(), 'nosuch');
  await output(page, 'ORA-00904');
  await page.keyboard.insertText('%ctas');
  await press(page, 'Shift+Tab');
  await page.locator('.help', { hasText: '--primary-key' }).waitFor();
});

test('a result sorts by every digit, and downloads as CSV without formulas', async (t) => {
  site.write('sort.ipynb', `SELECT 9007199254740993 AS n, '=1+1' AS "a,b" FROM dual UNION ALL SELECT NULL, 'NULL' FROM dual
    UNION ALL SELECT 9007199254740992, 'say "hi"' FROM dual UNION ALL SELECT -10.5, NULL FROM dual`);
  const page = await open(t, 'sort.ipynb');
  await click(page, 'Run');
  await page.locator('button.sort').first().click();
  const [file] = await Promise.all([page.waitForEvent('download'), click(page, 'CSV')]);
  assert.equal(readFileSync(await file.path(), 'utf8'), '\ufeffN,"a,b"\r\n-10.5,\r\n9007199254740992,"say ""hi"""\r\n9007199254740993,\'=1+1\r\n,NULL\r\n');
});

test('interrupt stops a cell and those behind it, and restart forgets', async (t) => {
  site.write('stop.ipynb', 'CREATE TABLE kept AS SELECT 4711 AS n FROM dual', endlessQuery, 'SELECT * FROM kept');
  const page = await open(t, 'stop.ipynb');
  await click(page, 'Run all');
  await page.locator('progress').waitFor();
  await click(page, 'Interrupt');
  await output(page, 'ORA-01013');
  await eventually(async () => (await page.locator('[data-progress], progress, table').count()) === 0);
  await page.getByRole('button', { name: 'Run this cell' }).last().click();
  await output(page, '4711');
  await click(page, 'Restart the kernel');
  await click(page, 'Restart');
  await kernelIs(page, 'idle');
  await click(page, 'Run');
  await output(page, 'ORA-00942');
});

for (const absence of ['a cut link', 'a closed page']) {
  test(`output made during ${absence} arrives afterwards`, async (t) => {
    const name = `${absence}.ipynb`;
    site.write(name, endlessQuery);
    const link = await unreliableLink(t, site.url);
    const page = await open(t, name, link.url);
    await click(page, 'Run');
    await page.locator('progress').waitFor();
    if (absence === 'a cut link') {
      link.cut();
      await kernelIs(page, 'reconnecting');
    } else {
      await page.goto('about:blank');
    }
    await eventually(async () => (await site.kernelOf(name)).connections === 0);
    await site.call('POST', `/api/kernels/${(await site.kernelOf(name)).id}/interrupt`);
    await eventually(async () => (await site.kernelOf(name)).execution_state === 'idle');
    link.mend();
    if (absence === 'a closed page') await page.goto(notebookURL(link.url, name));
    await output(page, 'ORA-01013');
    await eventually(() => site.read(name).includes('ORA-01013'));
  });
}

test('a secret typed at a prompt is not saved', async (t) => {
  site.write('secret.ipynb', '%credential lake --access-key KEY');
  const page = await open(t, 'secret.ipynb');
  await click(page, 'Run');
  await page.locator('.stdin input[type=password]').fill('planted-secret');
  await press(page, 'Enter');
  await eventually(() => site.read('secret.ipynb').includes('LAKE is set'));
  assert.doesNotMatch(site.read('secret.ipynb'), /planted/);
});

test('a change on disk is never overwritten unasked', async (t) => {
  site.write('shared.ipynb', 'original');
  const page = await open(t, 'shared.ipynb');
  await press(page, 'Enter');
  site.write('shared.ipynb', 'theirs');
  await page.keyboard.insertText('mine ');
  await page.locator('.notice', { hasText: 'changed on disk' }).waitFor();
  assert.match(site.read('shared.ipynb'), /theirs/);
  await click(page, 'Overwrite the file');
  await saved(page);
  assert.match(site.read('shared.ipynb'), /mine original/);
});

test('any notebook survives open and save, and a damaged one is explained', async (t) => {
  const fixture = join(import.meta.dirname, '../../ipynb/testdata/written-by-nbformat.ipynb');
  copyFileSync(fixture, join(site.dir, 'whole.ipynb'));
  const page = await open(t, 'whole.ipynb');
  await Promise.all([page.waitForResponse((response) => response.request().method() === 'PUT'), press(page, 'a', 'z')]);
  await saved(page);
  assert.equal(site.read('whole.ipynb'), readFileSync(fixture, 'utf8'));

  writeFileSync(join(site.dir, 'damaged.ipynb'), '{\n<<<<<<< ours');
  await page.goto(`${site.url}/#/damaged.ipynb`);
  await page.getByText('line 2 is not JSON').waitFor();
});
