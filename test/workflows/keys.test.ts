import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

const key = (letter) => ['ghp', `${letter}Kd83hFq0ZpLm27VbXc91TyWn45RsGe6UaJo`].join('_');

test('a key reaches no prompt, checkout, report or ledger, and blocks until it is gone', () => {
  const repo = reviewed({ 'old.js': lines(9, { 4: `use('${key('A')}');` }) });
  repo.script({ '*': { look: true }, a: { findings: [{ title: `Found ${key('A')}`, severity: 'P3' }] } });
  repo.commit(
    {
      'a.js': lines(9, { 3: `use('${key('B')}');` }),
      'old.js': lines(9, { 4: `use('${key('A')}');`, 5: 'edited();' }),
    },
    `Use ${key('C')}`,
  );
  const first = repo.json();
  expect(first.findings[0]).toMatchObject({ file: 'a.js', line: 3, severity: 'P0', blocking: true });
  expect(first.findings.filter(({ blocking }) => blocking)).toHaveLength(1);
  expect(first.calls[0].prompt).toContain("3+use('[masked key]');\n4+const value4");
  expect(first.calls[0].seen['a.js']).toBe(lines(9, { 3: "use('[masked key]');" }));
  const ledger = readFileSync(
    join(repo.dir, '.git/cross-review/reviews', repo.git('config', 'branch.feature.crossreviewid'), 'review.json'),
    'utf8',
  );

  repo.commit({ 'a.js': lines(9) });
  const second = repo.json();
  expect(second.verdict).toBe('clear');
  const shown = [first, second, ledger, repo.run(['status', '--format', 'html']).stdout];
  expect(JSON.stringify(shown)).not.toContain(key('').slice(4));
});

test('a key in a credential file blocks the gate though nothing is reviewable', () => {
  const repo = reviewed();
  repo.commit({ '.env': `TOKEN=${key('A')}\n` });
  expect(repo.json('gate', '--no-review').verdict).toBe('blocked');
  expect(repo.json()).toMatchObject({ verdict: 'blocked', calls: [] });
});

test('refusing one key does not admit another in its place', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': `use('${key('A')}');\n` });
  const [{ id }] = repo.json().findings;
  repo.run(['refuse', id, '--reason', 'false-positive', '--evidence', 'a.js:1', '--note', 'A sample.']);
  expect(repo.json().verdict).toBe('clear');
  repo.commit({ 'a.js': `use('${key('B')}');\n` });
  expect(repo.json().verdict).toBe('blocked');
});

test('a skipped file is scanned even where git is told not to diff it', () => {
  const repo = reviewed({ '.gitattributes': 'yarn.lock -diff\n' });
  repo.commit({ 'yarn.lock': `token ${key('A')}\n` });
  expect(repo.json().verdict).toBe('blocked');
});

test('lanes are never asked whether a key is gone', () => {
  const repo = reviewed({ 'a.js': lines(40) });
  repo.commit({ 'a.js': lines(40, { 30: `use('${key('A')}');` }) });
  repo.json();
  repo.commit({ 'b.js': 'more();\n' });
  repo.json();
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'a.js': lines(40, { 2: 'upstream();' }) });
  repo.git('checkout', '-q', 'feature');
  repo.git('rebase', '-q', 'main');
  repo.script({ '*': { recheck: 'fixed' } });
  expect(repo.json('--full').verdict).toBe('blocked');
});
