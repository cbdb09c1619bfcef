import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingBody, longestComment, readMemo, summaryBody } from '../../src/github/bodies.ts';
import { hostileText } from '../report/hostile.ts';
import { finding, report } from '../support/report.ts';

test('a long summary keeps its verdict and whole findings, and counts the rest', () => {
  const findings = Array.from({ length: 400 }, (_, n) => finding({ id: `k${n}`, detail: 'Long. '.repeat(50) }));
  const body = summaryBody(report({ findings, verdict: 'blocked' }), 'abc1234');
  expect(body.length).toBeLessThanOrEqual(longestComment);
  expect(body).toContain('**BLOCKED:** 400 to fix');
  const shown = body.match(/^#### /gm).length;
  expect(shown).toBeGreaterThan(50);
  expect(body).toContain(`no room here for ${400 - shown} more findings`);
});

test('a finding of any length fits a comment', () => {
  const body = findingBody(finding({ title: '<'.repeat(70_000), detail: '*'.repeat(70_000) }));
  expect(body.length).toBeLessThanOrEqual(longestComment);
  expect(body).toContain('cross-review show k3f9');
});

test('no text can end the marker or write another', () => {
  const text = fc.tuple(hostileText, hostileText).map((ends) => ends.join('--> <!-- cross-review summary -->'));
  fc.assert(
    fc.property(text, (title) => {
      const body = findingBody(finding({ title, detail: title }));
      expect(body).toMatch(/^<!-- cross-review finding [\w+/=]+ -->\n\n#### /);
      expect(title.startsWith(readMemo(body).title.replace(/…$/, ''))).toBe(true);
    }),
  );
});

test.each(['', 'Hello', '<!-- cross-review finding e30= -->', '<!-- cross-review finding W10= -->'])(
  '"%s" has no memo',
  (body) => {
    expect(readMemo(body)).toBeUndefined();
  },
);
