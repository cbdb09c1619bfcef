// Plays random histories against a simple model of the code, and checks the three promises after every step.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

const names = 'overflow deadlock injection rounding leak timezone encoding paging retry symlink'.split(' ');
const kinds = [
  'edit',
  'edit',
  'bug',
  'bug',
  'fix',
  'fix',
  'undo',
  'rename',
  'rebase',
  'amend',
  'refuse',
  'reopen',
  'stack',
  'nothing',
];
const step = fc.record({
  kind: fc.constantFrom(...kinds),
  pick: fc.nat(999),
  down: fc.constantFrom('', '', '', 'a', 'ab', 'abc'),
  forgetful: fc.boolean(),
});

function play(steps) {
  const repo = reviewed({ 'base.js': lines(40, {}, 'base') });
  const fileNames = () => readdirSync(repo.dir).filter((name) => name.endsWith('.js'));
  const linesOf = (name) => repo.read(name).split('\n').slice(0, -1);
  const put = (name, list) => repo.write({ [name]: `${list.join('\n')}\n` });
  const readers = new Map();
  const refused = new Set();
  const raised = new Map();
  let [serial, bugs, complete] = [0, 0, false];
  repo.commit({ 'new.js': lines(40) });

  const acts = {
    edit: (name, pick) => put(name, linesOf(name).toSpliced(pick % 40, 0, `edit${serial}();`)),
    bug: (name, pick) =>
      bugs < names.length &&
      put(name, linesOf(name).toSpliced(pick % 40, 0, `${names[bugs]}(); // BUG(${names[bugs++]},P2)`)),
    fix: (name) =>
      put(
        name,
        linesOf(name).map((line, n, all) =>
          n === all.findIndex((each) => each.includes('BUG')) ? `fixed${serial}();` : line,
        ),
      ),
    undo: () => repo.exec('git', ['revert', '--no-commit', 'HEAD']),
    rename(name) {
      if (name === 'base.js') return;
      put(`new${serial}.js`, linesOf(name));
      rmSync(join(repo.dir, name));
    },
    rebase() {
      const branch = repo.git('branch', '--show-current');
      repo.git('checkout', '-q', 'main');
      repo.commit({ [`upstream${serial}.txt`]: 'theirs\n' });
      repo.git('checkout', '-q', branch);
      repo.git('rebase', '-q', 'main');
    },
    amend: () => repo.git('commit', '-q', '--amend', '--allow-empty', '-m', `Reworded ${serial}`),
    stack: () => repo.git('checkout', '-q', '-b', `stack${serial}`),
    refuse(_, pick) {
      const [title, id] = [...raised][pick % raised.size] ?? [];
      if (id && repo.run(['refuse', id, '--reason', 'intended', '--evidence', '#1', '--note', 'Agreed.']).code === 0)
        refused.add(title);
    },
    reopen(_, pick) {
      const title = [...refused][pick % refused.size];
      if (title && repo.run(['reopen', raised.get(title)]).code === 0) refused.delete(title);
    },
    nothing() {},
  };

  for (const { kind, pick, down, forgetful } of steps) {
    serial += 1;
    const before = repo.git('diff', 'main...HEAD');
    acts[kind](fileNames()[pick % fileNames().length], pick);
    if (repo.git('status', '--porcelain')) repo.commit();
    const diff = repo.git('diff', 'main...HEAD');
    const added = diff.match(/^\+(?!\+\+).*/gm)?.map((line) => line.slice(1)) ?? [];
    const present = names.filter((name) => diff.match(new RegExp(`^\\+.*BUG\\(${name},`, 'm')));
    // Forgetful lanes never raise a known defect again and answer no question, so only the ledger can keep it.
    const forget = forgetful && present.every((name) => raised.has(name)) ? { findings: [], recheck: 'silent' } : {};
    repo.script({ '*': forget, ...Object.fromEntries([...down].map((id) => [id, { fail: true }])) });

    const gateBefore = repo.json('gate', '--no-review');
    const report = repo.json();
    for (const { lane, prompt } of report.calls.filter((call) => !down.includes(call.lane) && call.task === 'review')) {
      for (const [, text] of prompt.matchAll(/^\d+\+(.*)$/gm))
        readers.set(text, new Set([...(readers.get(text) ?? []), lane]));
    }
    // 1. Clear means that a quorum read every line.
    if (report.verdict === 'clear') expect(added.filter((text) => (readers.get(text)?.size ?? 0) < 2)).toEqual([]);
    if (gateBefore.code === 0) expect(report.calls).toEqual([]);
    // 2. A defect that is still there blocks, under its first id, unless it was refused.
    for (const { title, id } of report.findings) if (!raised.has(title)) raised.set(title, id);
    for (const name of present.filter((each) => !refused.has(each))) {
      expect([gateBefore.code, report.code], name).not.toContain(0);
      if (raised.has(name))
        expect(report.findings.filter(({ title }) => title === name)).toMatchObject([
          { id: raised.get(name), blocking: true },
        ]);
    }
    // 3. The loop ends: what a quorum has read is not paid for again. A reopened finding may be owed a recheck.
    if (complete && diff === before && kind !== 'reopen') expect(report.calls, `step ${serial}`).toEqual([]);
    complete = down.length < 2 || report.calls.length === 0;
  }
}

test('random edits, reverts, rebases, renames, failures and decisions keep the three promises', {
  timeout: 3_600_000,
}, () => {
  fc.assert(fc.property(fc.array(step, { minLength: 14, maxLength: 14 }), play), {
    numRuns: Number(process.env.HISTORIES ?? 2),
    endOnFailure: true,
    unbiased: true,
  });
});
