// Servers, notebooks and a browser for the tests. `make test-integration` runs them, with
// lakebook, jupyter and chromium on the PATH.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from 'playwright-core';

/** @import { AddressInfo, Socket } from 'node:net' */
/** @import { Page } from 'playwright-core' */

export const token = 'token-for-tests';
const patience = 90_000;

/** Would run for days. */
export const endlessQuery = `WITH t AS (SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 100000)
SELECT COUNT(*) FROM t a, t b, t c WHERE MOD(a.n * b.n + c.n, 7) = 3`;

/** Retries until the check gives something truthy. @template T @param {() => T | Promise<T>} check */
export async function eventually(check) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await pause(25)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`never became true: ${check}`);
}

/** A folder of notebooks with a server on it. */
export class Site {
  dir = mkdtempSync(join(tmpdir(), 'lakebook-test-'));
  url = '';
  /** @type {import('node:child_process').ChildProcess | undefined} */
  process;

  /** Starts a server, which must print its address. @param {string} program @param {string[]} args */
  async start(program = 'lakebook', args = ['serve', '--port', '0', '--no-browser', '--token', token]) {
    let said = '';
    const child = (this.process = spawn(program, args, { cwd: this.dir }));
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
    this.url = await eventually(() => {
      if (child.exitCode !== null) throw new Error(`${program} ended:\n${said}`);
      return [...said.matchAll(/\s(http:\/\/127\.0\.0\.1:[1-9]\d*)\/(lab\S*)?\n/g)].at(-1)?.[1] ?? '';
    });
    return this;
  }

  async stop() {
    if (this.process?.kill()) await once(this.process, 'exit');
    rmSync(this.dir, { recursive: true });
  }

  /** @param {string} name @param {(string | Partial<CellData>)[]} cells A string is a code cell. */
  write(name, ...cells) {
    const full = cells.map((cell, i) => {
      const given = typeof cell === 'string' ? { source: cell } : cell;
      return { id: `c${i}`, metadata: {}, source: '', ...(given.cell_type ? {} : { cell_type: 'code', outputs: [], execution_count: null }), ...given };
    });
    const metadata = { kernelspec: { name: 'lakebook', display_name: 'Lakebook SQL', language: 'sql' } };
    writeFileSync(join(this.dir, name), JSON.stringify({ cells: full, metadata, nbformat: 4, nbformat_minor: 5 }));
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(join(this.dir, name), 'utf8');
  }

  /** @param {string} method @param {string} path @returns {Promise<any>} */
  async call(method, path) {
    const text = await (await fetch(this.url + path, { method, headers: { Authorization: `token ${token}` } })).text();
    return text && JSON.parse(text);
  }

  /** @param {string} name @returns {Promise<Session['kernel'] & {connections: number}>} */
  async kernelOf(name) {
    return (await this.call('GET', '/api/sessions')).find((/** @type {Session} */ { path }) => path === name)?.kernel;
  }
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

/**
 * Opens a page that lasts for one test, which fails if a script on it does.
 * @param {import('node:test').TestContext} t @param {import('playwright-core').Browser} browser @param {string} url
 */
export async function openPage(t, browser, url) {
  const page = await browser.newPage();
  /** @type {Error[]} */
  const errors = [];
  page.setDefaultTimeout(patience);
  page.on('pageerror', (error) => errors.push(error));
  t.after(async () => {
    await page.close();
    if (errors.length > 0) throw errors[0];
  });
  await page.goto(url);
  return page;
}

/** @param {string} url @param {string} name */
export const notebookURL = (url, name) => `${url}/?token=${token}#/${encodeURIComponent(name)}`;

/** @param {Page} page @param {string} state */
export const kernelIs = (page, state) => page.locator(`.kernel[data-state=${state}]`).waitFor();

/** @param {Page} page @param {string[]} keys */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** A network between the browser and a server, which can be cut. @param {import('node:test').TestContext} t @param {string} target */
export async function unreliableLink(t, target) {
  /** @type {Socket[]} */
  const sockets = [];
  let up = true;
  const server = createServer((near) => {
    if (!up) return void near.destroy();
    const far = connect(Number(new URL(target).port), '127.0.0.1');
    sockets.push(near, far);
    near.on('error', () => far.destroy()).pipe(far).on('error', () => near.destroy()).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => {
    up = false;
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  t.after(() => (cut(), void server.close()));
  return { url: `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`, cut, mend: () => (up = true) };
}
