// Real JupyterLab runs a cell: on the installed kernelspec, and through our server as its gateway.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Site, eventually, launchBrowser, token } from './harness.js';

const [gateway, browser] = await Promise.all([new Site().start(), launchBrowser()]);
after(() => Promise.all([gateway.stop(), browser.close()]));

const options = [
  'lab', '--no-browser', '--allow-root', '--ip=127.0.0.1', '--port=0', `--IdentityProvider.token=${token}`, '--expose-app-in-browser',
  '--LabApp.extension_manager=readonly', '--LabApp.news_url=None', '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
];

for (const [route, extra] of Object.entries({ kernelspec: [], gateway: [`--gateway-url=${gateway.url}`, `--GatewayClient.auth_token=${token}`] })) {
  test(`by ${route}`, async (t) => {
    const lab = new Site();
    t.after(() => lab.stop());
    lab.write('sum.ipynb', 'SELECT 4700 + 11 AS answer FROM dual');
    await lab.start('jupyter', [...options, ...extra]);
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(`${lab.url}/lab/tree/sum.ipynb?reset&token=${token}`);
    await page.waitForFunction('window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === "idle"');
    await page.locator('.jp-Notebook .cm-content').click();
    await page.keyboard.press('Shift+Enter');
    assert.equal(await page.locator('.jp-OutputArea .lakebook-result td').textContent(), '4711');
    await eventually(async () => (await gateway.call('GET', '/api/kernels')).length === (route === 'gateway' ? 1 : 0));
    await page.close();
  });
}
