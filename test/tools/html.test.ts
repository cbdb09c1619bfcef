import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { renderReport } from '../../src/report/index.ts';
import { hostileReport, pieces } from '../report/hostile.ts';
import { changedFile, fullReport, largeReview, report } from '../support/report.ts';
import { tempDir } from '../support/temp.ts';

const quiet = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map((name) => `--disable-${name}`);
let browser: Browser;

beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath, args: [...quiet, '--no-first-run'] });
});
afterAll(() => browser?.close());

/** Opens the report from a file. Any error, policy violation or further request fails the test. */
async function open({ report, files }, options = {}) {
  const path = join(tempDir(), 'report.html');
  writeFileSync(path, await renderReport('html', report, { width: 80, color: false, files }));
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  const events = [];
  page.on('request', (request) => events.push(request.url()));
  for (const name of ['console', 'pageerror', 'dialog']) page.on(name, (event) => events.push(`${name}: ${event}`));
  await page.goto(pathToFileURL(path).href);
  onTestFinished(async () => {
    await page.close();
    expect(events).toEqual([pathToFileURL(path).href]);
  });
  return page;
}

const shown = (page, selector = '.finding') => page.locator(`${selector}:visible`).count();
const current = (page) => page.locator('.finding.current').getAttribute('id');
const inView = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

test('the list stands beside the coloured diff, under the grid, the chart and the costs', async () => {
  const page = await open(largeReview(3));
  const [list, diff] = await Promise.all(['#list', '#diff'].map((name) => page.locator(name).boundingBox()));
  expect(diff.x).toBeGreaterThanOrEqual(list.x + list.width);
  expect(await shown(page, '#diff .hljs-keyword')).toBeGreaterThan(0);
  expect(await page.locator('#grid tbody tr:first-child td').allInnerTexts()).toEqual(['P2', '', 'P2', 'P3', '', '']);
  expect(await page.getByRole('img').getAttribute('aria-label')).toContain('round 1: 6, round 2: 4, round 3: 3');
  expect(await page.locator('#lanes').innerText()).toMatch(/opus claude-opus\s+1m 32s\s+36k\s+\$0.44/);
  await page.getByText('3 votes').click();
  expect(await shown(page, '.votes li')).toBe(3);
});

test('filters narrow the list, the grid and the pins together', async () => {
  const page = await open(largeReview(300));
  await page.selectOption('#state', 'refused');
  expect([await shown(page), await shown(page, '#grid tbody tr'), await shown(page, '.pin')]).toEqual([50, 50, 50]);
  await page.selectOption('#state', '');
  await page.selectOption('#lane', 'opus');
  expect(await shown(page)).toBe(100);
  await page.keyboard.press('3');
  expect(await page.locator('#shown').innerText()).toBe('50 of 300');
  await page.keyboard.press('Escape');
  await page.keyboard.type('/余额 PART-7.ts');
  expect(await shown(page)).toBe(2);
  await page.keyboard.type('jk0');
  expect(await shown(page, '#nothing')).toBe(1);
});

test('keys and links move through the findings, and the diff follows', async () => {
  const review = largeReview(300);
  const { findings } = review.report;
  const page = await open(review);
  await page.keyboard.type('jjjjjk');
  expect(await current(page)).toBe(`f-${findings[24].id}`);
  expect(await inView(page, `#at-${findings[24].id}`)).toBe(true);
  expect(await page.locator('tr.current td:nth-child(2)').allInnerTexts()).toEqual(['17', '18']);
  await page.keyboard.press('Enter');
  expect(await shown(page, '.finding.current > dl')).toBe(0);
  await page.click(`#at-${findings[26].id}`);
  expect(await current(page)).toBe(`f-${findings[26].id}`);
  await page.click(`#row-${findings[298].id} a`);
  expect([await inView(page, '.finding.current > summary'), await inView(page, `#at-${findings[298].id}`)]).toEqual([
    true,
    true,
  ]);
});

test('the theme follows the system until it is switched', async () => {
  const page = await open(largeReview(3), { colorScheme: 'dark' });
  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  expect(await red()).toBeLessThan(50);
  await page.click('#theme');
  expect(await red()).toBeGreaterThan(200);
});

test('it reads with no diff, no script and a narrow screen', async () => {
  const page = await open(
    { report: fullReport() },
    { javaScriptEnabled: false, viewport: { width: 400, height: 800 } },
  );
  expect([await shown(page), await shown(page, '#diff'), await shown(page, '#filters')]).toEqual([7, 0, 0]);
  expect(await page.locator('#f-k3f9').innerText()).toContain('await gateway.refund');
  expect(await page.locator('#f-r7t2').innerText()).toMatch(/intended by Test[\s\S]*docs\/access.md:8/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);
});

test('an inconclusive round with no finding says so first', async () => {
  const page = await open({ report: report({ verdict: 'inconclusive' }) });
  expect(await page.locator('body').innerText()).toMatch(/^INCONCLUSIVE[\s\S]*4 hunks left to review/);
});

test('markup in any field stays text', async () => {
  const text = pieces.join('');
  const files = [
    changedFile(
      'a.html',
      text.split('\n').map((line) => `+${line}`),
    ),
  ];
  const page = await open({ report: hostileReport(text), files });
  expect(await page.locator('img, a:not([href^="#f-"])').count()).toBe(0);
  for (const part of ['h1', '#list', '#diff'])
    expect(await page.locator(part).innerText()).toContain('<img src=x onerror');
  expect(await page.locator('#shown').innerText()).toBe('3 of 3');
});
