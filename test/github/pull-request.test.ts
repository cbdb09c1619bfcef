import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { github } from '../support/github-mock.ts';
import { lines, withLanes } from '../support/lanes.ts';

const buggy = { 'src/a.js': lines(60, { 10: 'leak(); // BUG(leak,P2)' }) };

test('a pull request from a fork is reviewed without touching the checkout, and the gate remembers', async () => {
  const hub = await github();
  const box = hub.clone();
  const head = hub.push(buggy);
  box.write({ 'src/a.js': 'mine(); // BUG(mine,P0)\n' });
  const state = () => [box.git('status', '--porcelain', '-b'), box.git('branch', '-v'), box.read('src/a.js')];
  const before = state();

  const first = await box.json(['--pr', '7']);
  expect(first).toMatchObject({ code: 1, subject: { head, uncommitted: false, partial: false } });
  expect(first.findings.map(({ title }) => title)).toEqual(['leak']);
  expect(first.next).toMatch(/run `cross-review --pr 7`/);
  expect(state()).toEqual(before);
  expect(hub.writes()).toEqual([]);
  expect(await box.json(['gate', head, '--pr', '#7'])).toMatchObject({ code: 1, round: 1, calls: [] });

  hub.push({ 'src/a.js': lines(60, { 10: 'closed();' }) });
  expect((await box.json(['status', '--pr', '7'])).next).toMatch(/changed since round 1: run `cross-review --pr 7`/);
  expect(await box.json(['gate', '--pr', '7'])).toMatchObject({ code: 0, round: 2, findings: [{ status: 'fixed' }] });
  const stale = await box.run(['gate', head, '--pr', '7']);
  expect(stale).toMatchObject({ code: 2, stderr: expect.stringContaining(`, not ${head.slice(0, 7)}`) });
});

test('a shallow clone finds the merge base, and the config is that of the base as it is now', async () => {
  const hub = await github();
  hub.push({ ...buggy, 'docs/b.js': 'b(); // BUG(docs,P1)\n', '.cross-review.json': '{"ignore":["src/**"]}' });
  hub.author.git('checkout', '-q', 'main');
  hub.author.commit({ '.cross-review.json': '{"ignore":["docs/**"]}', 'later.js': 'later(); // BUG(later,P1)\n' });
  hub.author.git('push', '-q', hub.bare, 'main');
  const report = await hub.clone({}, 'refs/pull/7/head').json(['--pr', '7']);
  expect(report.findings.map(({ title }) => title)).toEqual(['leak']);
});

test('a merged pull request is measured from where it started', async () => {
  const hub = await github();
  hub.state.baseBeforeMerge = hub.author.git('rev-parse', 'main');
  hub.push(buggy);
  hub.author.git('push', '-q', hub.bare, 'HEAD:main');
  expect(await hub.clone().json(['--pr', '7'])).toMatchObject({ code: 1, findings: [{ title: 'leak' }] });
});

test('committed decisions count only with --decisions, and an invalid refusal does not', async () => {
  const hub = await github();
  hub.push(buggy);
  const developer = withLanes(hub.author);
  const [{ id }] = developer.json().findings;
  developer.run(['refuse', id, '--reason', 'deferred', '--evidence', 'SHOP-12', '--note', 'Next week']);
  const file = '.cross-review/decisions.json';
  developer.run(['status', '--export', file]);
  hub.push();
  const box = hub.clone();
  expect((await box.json(['gate', '--pr', '7'])).code).toBe(1);
  const decided = await box.json(['gate', '--pr', '7', '--decisions']);
  expect(decided).toMatchObject({ code: 0, findings: [{ status: 'refused', refusal: { note: 'Next week' } }] });

  hub.push({ [file]: developer.read(file).replace('SHOP-12', 'no need') });
  const forged = await hub.clone().json(['gate', '--pr', '7', '--decisions']);
  expect(forged).toMatchObject({ code: 1, stderr: expect.stringContaining('was not imported') });
});

test("with no token in the environment, gh's login for that host is used", async () => {
  const hub = await github();
  hub.push(buggy);
  const box = hub.clone();
  const script = `#!/bin/sh\n[ "$*$GH_ENTERPRISE_TOKEN" = "auth token --hostname ${new URL(hub.origin).host}" ] && echo writer\n`;
  writeFileSync(join(box.bin, 'gh'), script);
  chmodSync(join(box.bin, 'gh'), 0o755);
  const plan = await box.json(['--pr', '7', '--dry-run'], { GITHUB_TOKEN: '', GH_ENTERPRISE_TOKEN: 'other' });
  expect(plan).toMatchObject({ code: 0, files: ['src/a.js'] });
  expect(hub.state.requests.map(({ token }) => token)).toEqual(['writer']);
});

test('what cannot work is refused in one line, before any lane is called', async () => {
  const hub = await github();
  hub.push(buggy);
  const box = hub.clone();
  const refused = async (args, message, env) => {
    const { code, stdout, stderr } = await box.run(args, env);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr.trim()).toMatch(message);
    expect(stderr.trim()).not.toContain('\n');
  };
  await refused(['--pr', 'seven'], /takes the number/);
  await refused(['--comment'], /needs --pr/);
  await refused(['--pr', '7', '--staged'], /--pr and --staged/);
  await refused(['--pr', '7', '--comment', '--', 'src'], /whole pull request/);
  await refused(['main', '--pr', '7'], /must be the commit id/);
  await refused(['--pr', '8'], /acme\/shop#8: Not Found\. Check the number/);
  await refused(['--pr', '7'], /Bad credentials/, { GITHUB_TOKEN: 'expired' });
  await refused(['--pr', '7'], /git fetch failed/, { GITHUB_TOKEN: 'reader' });
  hub.state.head = 'f'.repeat(40);
  await refused(['--pr', '7'], /does not have fffffff/);
  expect(box.calls()).toEqual([]);
});
