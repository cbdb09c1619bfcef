import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withLanes } from '../support/lanes.ts';
import { projectRoot, sandbox } from '../support/sandbox.ts';

function awkward() {
  const repo = withLanes(sandbox(), { ids: ['a'] });
  expect(spawnSync('bash', [join(projectRoot, 'fixtures/make-awkward-repo.sh'), repo.dir]).status).toBe(0);
  return { repo, cases: JSON.parse(readFileSync(`${repo.dir}.expected.json`, 'utf8')), inputs: `${repo.dir}.inputs` };
}

function expectEveryFile(cases, report, skipped = cases.filter(({ binary }) => binary)) {
  const sections = report.calls[0].prompt.split('\n## ');
  expect(cases).toHaveLength(54);
  expect(report.skipped.map(({ file }) => file).sort()).toEqual(skipped.map(({ path }) => path).sort());
  for (const { path, line, text } of cases.filter(({ binary }) => !binary)) {
    const names = [path, JSON.stringify(path)].flatMap((name) => [`${name}\n`, `${name} (`]);
    const own = sections.filter((section) => names.some((name) => section.startsWith(name)));
    expect(own, path).not.toEqual([]);
    if (line) expect(`${own.join('\n')}\n`, path).toContain(`\n${line}+${text}\n`);
  }
}

test('all 54 awkward files are reviewed or skipped, with true paths and lines, under a hostile config too', () => {
  const { repo, cases, inputs } = awkward();
  const cited = cases.filter(({ line }) => line);
  repo.script({
    a: { findings: cited.map(({ path, line, text }) => ({ file: path, line, quote: text, title: `t${path}` })) },
  });
  const plain = repo.json('feature');
  expectEveryFile(cases, plain);
  const votes = plain.findings.flatMap((finding) => finding.votes).sort((a, b) => a.index - b.index);
  expect(votes.map(({ file, line }) => [file, line])).toEqual(cited.map(({ path, line }) => [path, line]));
  expect(plain.findings.filter(({ status }) => status !== 'open')).toEqual([]);

  writeFileSync(join(repo.home, '.gitconfig'), readFileSync(join(inputs, 'hostile.gitconfig')));
  repo.git('checkout', '-q', 'feature');
  const hostile = repo.json('--full');
  expect(hostile.calls[0].prompt).toBe(plain.calls[0].prompt);
});

test('the same files are read from a mailed patch, also after it was converted to CRLF', () => {
  const { repo, cases, inputs } = awkward();
  const mail = repo.git('format-patch', '-1', '--stdout', '--text', 'feature', '--', '.', ':!*.bin');

  writeFileSync(join(repo.root, 'mail.patch'), mail);
  expectEveryFile(cases, repo.json('--diff', '../mail.patch'), []);
  writeFileSync(join(repo.root, 'crlf.patch'), `\ufeff${mail.replaceAll('\n', '\r\n')}\r\n\r\n`);
  expectEveryFile(cases, repo.json('--diff', '../crlf.patch'), []);

  const { calls } = repo.json('--diff', join(inputs, 'plain.diff'));
  expect(calls[0].prompt).toContain('## read me.txt\n');
  expect(repo.run(['--diff', join(inputs, 'combined.diff')])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/combined diff/),
  });
  expect(repo.run(['--diff', join(inputs, 'mail.patch')]).stderr).toMatch(/git diff --(text|no-renames)/);
});
