import { expect, test } from 'vitest';
import { formatNames, renderReport } from '../../src/report/index.ts';
import { lines, reviewed } from '../support/lanes.ts';
import { closedSchemaErrors, sarifErrors } from './schemas.ts';

const bugs = { 10: 'a(); // BUG(leak,P2)', 20: 'b(); // BUG(race,P1)', 30: 'c(); // BUG(lone,P2,a)' };
const key = ['ghp', 'AKd83hFq0ZpLm27VbXc91TyWn45RsGe6UaJo'].join('_');

test('every format and both schemas hold through a whole review', async () => {
  const repo = reviewed({ 'a.js': lines(60), 'doc.md': 'Intended\n' });
  /** Checks the command's report, and gives it with its text. */
  const step = async (...args) => {
    const report = JSON.parse(repo.run([...args, '--format', 'json']).stdout);
    expect(closedSchemaErrors(report)).toEqual([]);
    const shown = {};
    for (const format of formatNames) {
      shown[format] = await renderReport(format, report, { width: 80, color: false, detailed: args[0] === 'show' });
      expect(shown[format].replace(/<script[\s\S]*/, '')).not.toMatch(/undefined|NaN|\[object/);
      for (const { id } of report.findings.filter(({ blocking }) => blocking)) expect(shown[format]).toContain(id);
    }
    expect(sarifErrors(JSON.parse(shown.sarif))).toEqual([]);
    return { ...report, text: shown.text };
  };

  expect((await step()).text).toContain('EMPTY: nothing to review.');
  repo.commit({ 'a.js': lines(60, bugs), 'k.js': `use('${key}');\n`, 'package-lock.json': '{}' });
  expect((await step('status')).text).toMatch(
    /^feature against[\s\S]*Secrets \(1\)[\s\S]*4 hunks left to review; 1 to/,
  );
  repo.script({ '*': { fail: true } });
  expect((await step()).text).toContain('0 lanes answered, quorum is 2');

  repo.script({ '*': { check: 'wrong' }, c: { fail: true } });
  const first = await step();
  expect(first.text).toContain('BLOCKED: 3 to fix, 1 disputed; lane c failed.');
  const idOf = (word) => first.findings.find(({ title }) => title.includes(word)).id;
  expect((await step('show', idOf('secret'))).text).toContain('By  key-scanner, round 1');
  repo.run(['refuse', idOf('leak'), '--reason', 'intended', '--evidence', 'doc.md:1', '--note', 'By design']);

  repo.script();
  repo.commit({ 'a.js': lines(60, { ...bugs, 20: 'locked();' }), 'k.js': 'use(token);\n' });
  expect((await step()).text).toMatch(/Disputed \(1\)[\s\S]*Refused \(1\)[\s\S]*Fixed \(2\)[\s\S]*CLEAR/);
  repo.commit({ 'doc.md': 'No longer\n' });
  expect((await step()).text).toContain('its refusal (intended) lapsed');
  expect((await step('gate', '--override', '--note', 'Models are down')).text).toContain('BLOCKED, OVERRIDDEN');
});
