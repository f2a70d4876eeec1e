// Takes the README's picture of the real UI, after really running the notebook in it.
// Usage: node screenshot.js FILE [light|dark]
import { Site, kernelIs, launchBrowser, notebookURL, token } from './harness.js';

const [path, scheme] = process.argv.slice(2);
const site = new Site();
site.write('Revenue review.ipynb',
  `%sample_lake
%create_external events s3://lb-bronze/customer/interactions/*.parquet
%ctas customers --primary-key customer_id
SELECT customer_id, NVL(MAX(loyalty_tier), 'none') AS tier, COUNT(*) AS visits, MIN(event_timestamp) AS first_seen
FROM events GROUP BY customer_id`,
  { cell_type: 'markdown', source: '# Where the revenue comes from\n`events` is Parquet in S3, read in place. `customers` is an internal table with a primary key.' },
  `SELECT c.tier, COUNT(DISTINCT c.customer_id) AS buyers, COUNT(*) AS orders,
       ROUND(SUM(e.transaction_amount), 2) AS revenue, MAX(e.transaction_amount) AS largest_order
FROM customers c JOIN events e ON e.customer_id = c.customer_id
WHERE e.interaction_type = 'purchase'
GROUP BY c.tier ORDER BY revenue DESC`,
  `%plot area --stacked --by channel --title "Revenue by month and channel"
SELECT TRUNC(event_timestamp, 'MM') AS month, channel, SUM(transaction_amount) AS revenue
FROM events GROUP BY 1, 2 ORDER BY 1, 2`);

await site.start('lakebook', ['demo', '.', '--port', '0', '--no-browser', '--token', token]);
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 1020 }, deviceScaleFactor: 1.5, colorScheme: scheme === 'dark' ? 'dark' : 'light' });
  await page.goto(notebookURL(site.url, 'Revenue review.ipynb'));
  await kernelIs(page, 'idle');
  await page.getByRole('button', { name: 'Run all' }).click();
  await page.locator('.output img').waitFor();
  await page.getByRole('tab', { name: 'Tables' }).click();
  for (const table of ['CUSTOMERS', 'EVENTS']) await page.locator('summary.row', { hasText: table }).click();
  await page.mouse.move(0, 0);
  await page.locator('.cell').nth(2).focus();
  await page.locator('.cell').nth(1).evaluate((cell) => cell.scrollIntoView());
  await page.locator('main').evaluate((main) => main.scrollBy(0, 20));
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.screenshot({ path });
} finally {
  await Promise.all([browser.close(), site.stop()]);
}
