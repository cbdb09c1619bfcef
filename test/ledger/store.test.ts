import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/core/errors.ts';
import { reportOf } from '../../src/core/review-report.ts';
import { formatVersion, readReview } from '../../src/ledger/store.ts';
import { projectRoot } from '../support/sandbox.ts';
import { tempDir } from '../support/temp.ts';

const samples = join(projectRoot, 'fixtures/ledger');

test('a review in every released format opens whole', () => {
  expect(readdirSync(samples)).toContain(`version-${formatVersion}`);
  for (const version of readdirSync(samples)) {
    const folder = join(samples, version);
    const report = reportOf(readReview({ folder }), { gate: 'must-fix', notes: [], command: 'cross-review' });
    const { verdict, round, findings, lanes, trend, coverage } = JSON.parse(
      readFileSync(join(folder, 'report.json'), 'utf8'),
    );
    expect(new Set(findings.map(({ status }) => status)).size).toBe(4);
    expect(report).toMatchObject({ verdict, round, findings, lanes, trend, coverage });
  }
});

test('a damaged review is refused, or is the same review', () => {
  const folder = tempDir();
  cpSync(join(samples, `version-${formatVersion}`), folder, { recursive: true });
  const [whole, text] = [readReview({ folder }), readFileSync(join(folder, 'review.json'), 'utf8')];
  const damage = fc.tuple(
    fc.nat(text.length),
    fc.nat(40),
    fc.oneof(fc.string({ maxLength: 3 }), fc.json({ maxDepth: 1 })),
  );
  fc.assert(
    fc.property(damage, ([at, removed, added]) => {
      writeFileSync(join(folder, 'review.json'), text.slice(0, at) + added + text.slice(at + removed));
      try {
        expect(readReview({ folder })).toEqual(whole);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    }),
  );
});
