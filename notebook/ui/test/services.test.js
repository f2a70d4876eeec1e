// Jupyter's own client library, which validates every model and message, against our server.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import services from '@jupyterlab/services';
import { Site, eventually, token } from './harness.js';

/** @import { Kernel } from '@jupyterlab/services' */

const site = await new Site().start();
const serverSettings = services.ServerConnection.makeSettings({ baseUrl: site.url, wsUrl: site.url.replace('http', 'ws'), token, appendToken: true });
const contents = new services.ContentsManager({ serverSettings });
const kernels = new services.KernelManager({ serverSettings });
const sessions = new services.SessionManager({ serverSettings, kernelManager: kernels });
after(() => {
  for (const manager of [sessions, kernels, contents]) manager.dispose();
  return site.stop();
});

/** Resolves to the cell's output, as JSON. @param {Kernel.IKernelConnection} kernel @param {string} code */
async function run(kernel, code) {
  let output = '';
  const future = kernel.requestExecute({ code });
  future.onIOPub = ({ header, content }) => void (header.msg_type !== 'execute_input' && (output += JSON.stringify(content)));
  await future.done;
  return output;
}

test('contents and checkpoints', async () => {
  const folder = await contents.newUntitled({ type: 'directory' });
  const { path } = await contents.rename((await contents.newUntitled({ path: folder.path, type: 'notebook' })).path, 'ä b.ipynb');
  const checkpoint = await contents.createCheckpoint(path);
  const model = await contents.get(path);
  await contents.save(path, { ...model, content: { ...model.content, cells: [] } });
  assert.equal((await contents.get((await contents.copy(path, folder.path)).path)).content.cells.length, 0);
  await contents.restoreCheckpoint(path, checkpoint.id);
  assert.deepEqual((await contents.get(path)).content, model.content);
  await contents.delete(path);
  assert.deepEqual((await contents.get('')).content.map((/** @type {Entry} */ { name }) => name), [folder.name]);
});

test('a session, from start through restart to shutdown', async () => {
  const session = await sessions.startNew({ path: 'a.ipynb', name: 'a', type: 'notebook', kernel: { name: 'lakebook' } });
  const { kernel } = session;
  assert.ok(kernel);
  assert.equal((await kernel.info).language_info.name, 'sql');
  assert.match(await run(kernel, 'CREATE TABLE t AS SELECT 4700 + 11 AS n FROM dual; SELECT * FROM t'), /4711/);
  await session.setPath('b.ipynb');
  await kernel.restart();
  assert.match(await run(kernel, 'SELECT * FROM t'), /ORA-00942/);
  await session.shutdown();
  assert.deepEqual(await site.call('GET', '/api/kernels'), []);
});

test('another kernelspec is interrupted by a signal, and restarted when it dies', async () => {
  assert.ok((await services.KernelSpecAPI.getSpecs(serverSettings)).kernelspecs.python3);
  const kernel = await kernels.startNew({ name: 'python3' });
  await kernel.info;
  const sleeper = kernel.requestExecute({ code: 'import time\nprint("asleep", flush=True)\nwhile True: time.sleep(0.01)', stop_on_error: false });
  sleeper.onIOPub = ({ header }) => (header.msg_type === 'stream' ? kernel.interrupt() : undefined);
  assert.match(JSON.stringify((await sleeper.done).content), /KeyboardInterrupt/);

  let restarted = false;
  kernel.statusChanged.connect((_, status) => (restarted ||= status === 'autorestarting'));
  run(kernel, 'import os; os._exit(1)').catch(() => {});
  await eventually(() => restarted && kernel.status === 'idle' && kernel.connectionStatus === 'connected');
  assert.match(await run(kernel, 'print(4700 + 11)'), /4711/);
  await kernel.shutdown();
});
