import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { change, create, remove } from '../patches/support.ts';
import { repository } from '../support/sandbox.ts';
import { withWriters } from '../support/writers.ts';

const broken = 'exports.sum = (a, b) => a - b; // BUG(subtracts,P1)';
const mended = 'exports.sum = (a, b) => a + b;';
const assertion = "require('node:assert').equal(require('./sum.js').sum(1, 2), 3);";
const mend = change('sum.js', broken, mended);
const roles = (calls) => calls.map(({ role }) => role);

/** A branch with a bug that a real test catches, and with staged, unstaged and untracked work. */
function blocked(settings, files = {}) {
  const box = withWriters(repository({ 'sum.test.js': `${assertion}\n` }), {
    checks: ['node sum.test.js'],
    ...settings,
  });
  box.commit({ 'sum.js': `${broken}\n`, ...files });
  box.write({ 'notes.txt': 'staged\n' });
  box.git('add', 'notes.txt');
  box.write({ 'notes.txt': 'unstaged\n', 'sum.js': `${broken}\n// mine\n`, 'new.txt': 'untracked\n' });
  return box;
}

test('takes a real failing test from blocked to clear', () => {
  const box = blocked();
  expect(box.exec('node', ['sum.test.js']).code).toBe(1);
  expect(box.run().code).toBe(1);
  const [index, head] = box.state();
  const stillBuggy = `${mended} // BUG(overflows,P2)`;
  box.answers({
    backend: [change('sum.js', broken, 'exports.sum = (a, b) => a * b;'), change('sum.js', stillBuggy, mended)],
    lead: [{}, `Sorry.\n\`\`\`diff\n${change('sum.js', broken, stillBuggy)}\`\`\``, {}],
  });
  const { code, stdout } = box.run(['fix', '--rounds', '3', '--yes']);
  expect([code, box.read('sum.js')]).toEqual([0, `${mended}\n// mine\n`]);
  expect(stdout).toContain(`+${mended}\n`);
  expect(box.exec('node', ['sum.test.js']).code).toBe(0);
  expect(box.json('status').verdict).toBe('clear');
  expect([...box.state().slice(0, 2), box.read('notes.txt')]).toEqual([index, head, 'unstaged\n']);
  const calls = box.asked();
  expect(roles(calls)).toEqual(['backend', 'lead', 'lead', 'backend', 'lead']);
  expect(calls.every(({ task }) => task === 'fix')).toBe(true);
  expect(calls[2].prompt).toContain('AssertionError');
  expect(box.run(['fix']).stderr).toContain('Nothing to fix.');
});

describe('leaves everything as it was', () => {
  test.each([
    ['a check fails twice', change('sum.js', broken, 'exports.sum = () => 0;'), /two failed attempts: the check/, 3],
    ['the patch does not fit', change('sum.js', 'nothing like it', mended), /two failed.*does not match/, 3],
    ['it holds the marker', change('sum.js', broken, `${mended} // [masked key]`), /would write \[masked key]/, 3],
    ['the writer refuses', 'This is not a bug.', /No writer gave a patch/, 2],
  ])('when %s', (_, backend, reason, calls) => {
    const box = blocked();
    box.answers({ backend });
    const before = box.state();
    const report = box.json('fix', '--yes', '--rounds', '3');
    expect([report.code, report.findings[0].status, box.asked().length]).toEqual([1, 'open', calls]);
    expect(report.notes.join()).toMatch(reason);
    expect(box.state()).toEqual(before);
  });

  test('when a guard holds, and runs no check', () => {
    const box = blocked({ checks: ['touch "$HOME/checked"'] });
    const before = box.state();
    for (const [extra, reason] of [
      [[...'abcde'].map((path) => create(path)).join(''), 'more than five'],
      [create('.github/workflows/ci.yml'), 'CI config'],
      [change('sum.test.js', assertion, '// gone'), "an existing test's assertions"],
      [create('.gitignore', 'new.txt'), 'files to ignore'],
      [remove('new.txt'), 'deletes new.txt, which holds uncommitted work'],
      [create('../outside'), 'outside the repository'],
    ]) {
      box.answers({ backend: mend + extra });
      const { code, stderr } = box.run(['fix', '--yes']);
      expect([code, stderr]).toEqual([1, expect.stringMatching(`Left for a person: .*${reason}`)]);
    }
    expect([box.state(), existsSync(join(box.home, 'checked'))]).toEqual([before, false]);
  });

  test('when nobody confirms, and says how to apply the kept patch', () => {
    const box = blocked();
    box.answers({ backend: mend });
    const before = box.state();
    const { code, stdout, stderr } = box.run(['fix']);
    expect([code, box.state()]).toEqual([1, before]);
    expect(stdout).toContain(`+${mended}`);
    expect(box.exec('sh', ['-c', /run: (git .*)/.exec(stderr)[1]], { cwd: box.home }).code).toBe(0);
    expect(box.read('sum.js')).toBe(`${mended}\n// mine\n`);
  });

  test('when the file changes in the meantime', () => {
    const box = blocked();
    box.answers({ backend: mend + create('other.js'), lead: { sh: `echo '// later' >> '${box.dir}/sum.js'` } });
    const { code, stderr } = box.run(['fix', '--yes']);
    expect([code, box.read('sum.js')]).toEqual([1, `${broken}\n// mine\n// later\n`]);
    expect(existsSync(join(box.dir, 'other.js'))).toBe(false);
    expect(readFileSync(/sum.js changed in the meantime.* apply (.*)/.exec(stderr)[1], 'utf8')).toContain(mended);
  });
});

test('says how to undo a patch, which brings uncommitted lines back', () => {
  const box = blocked();
  const before = box.state();
  box.answers({ backend: change('sum.js', `${broken}\n// mine`, mended) });
  const { code, stderr } = box.run(['fix', '--yes']);
  expect([code, box.read('sum.js')]).toEqual([0, `${mended}\n`]);
  box.exec('sh', ['-c', /To undo it, run: (git .*)/.exec(stderr)[1]], { cwd: box.home });
  expect(box.state()).toEqual(before);
});

test('a patch cannot pass a check by changing its script', () => {
  const box = blocked(
    { checks: ['true && tools/lint sum.js', 'sh ci.sh'] },
    { 'tools/lint': 'exit 1\n', 'ci.sh': 'exit 1\n' },
  );
  box.answers({ backend: mend + change('tools/lint', 'exit 1', '') + change('ci.sh', 'exit 1', '') });
  const { stderr } = box.run(['fix', '--yes']);
  expect(/Left for a person.*/.exec(stderr)[0].match(/(?<=touches )[^,]+/g)).toEqual(['tools/lint', 'ci.sh']);
});

test('says which checks fail without the patch too', () => {
  const box = blocked({ checks: ['no-such-linter', 'grep -q BUG sum.js'] });
  box.answers({ backend: mend });
  const { stderr } = box.run(['fix', '--yes']);
  expect(stderr.match(/`[^`]*` fails without the patch too/g)).toEqual([
    '`no-such-linter` fails without the patch too',
  ]);
});

test('a review that does not finish is neither "nothing to fix" nor "no progress"', () => {
  const box = blocked();
  box.answers({ backend: mend });
  box.script({ '*': { fail: true } });
  expect(box.run(['fix', '--yes'])).toMatchObject({ code: 3, stderr: expect.not.stringContaining('Nothing to fix') });
  box.script({ '*': { fail: mended } });
  expect(box.run(['fix', '--yes'])).toMatchObject({ code: 1, stderr: expect.stringContaining('did not finish') });
});

test('a finding that was given up counts no more once another patch closes it', () => {
  const box = blocked({}, { 'AGENTS.md': '// BUG(stale,P1)\n' });
  box.run();
  box.script({ '*': { recheck: 'fixed', findings: [] } });
  box.answers({ backend: { sh: `echo fine > '${box.dir}/AGENTS.md'`, text: mend } });
  expect(box.json('fix', '--yes')).toMatchObject({ code: 0, verdict: 'clear', notes: [] });
});

test('mixed files go to both writers at once, and each wins its own', () => {
  const box = blocked({}, { 'app.css': 'a {} /* BUG(empty,P2) */\n' });
  const meet = (own, other) => `touch "$HOME/${own}"; until [ -e "$HOME/${other}" ]; do sleep 0.05; done`;
  const style = (text) => change('app.css', 'a {} /* BUG(empty,P2) */', text);
  box.answers({
    frontend: { sh: meet('f', 'b'), text: style('a { color: red }') + change('sum.js', broken, 'wrong') },
    backend: { sh: meet('b', 'f'), text: mend + style('wrong') },
  });
  expect(box.run(['fix', '--yes', '--timeout', '30']).code).toBe(0);
  expect([box.read('app.css'), box.read('sum.js')]).toEqual(['a { color: red }\n', `${mended}\n// mine\n`]);
});

test('fixes only the findings asked for, and refuses an unknown id before any call', () => {
  const box = blocked({}, { 'other.js': '// BUG(other,P1)\n' });
  box.answers({ backend: mend });
  const { id } = box.json().findings.find(({ title }) => title === 'subtracts');
  expect([box.run(['fix', 'nope']).code, box.run(['fix', '--rounds', '0']).code, box.asked()]).toEqual([2, 2, []]);
  const { code, findings } = box.json('fix', id.toUpperCase(), '--yes', '--rounds', '3');
  expect([code, findings.filter(({ blocking }) => blocking).map(({ title }) => title)]).toEqual([1, ['other']]);
  expect(box.asked().map(({ prompt }) => prompt.includes('BUG(other'))).toEqual([false, false]);
});

test('a long list takes several patches, and a finding in a guarded file takes none', () => {
  const names = [...'abcdef'];
  const bug = (name) => `// BUG(${name.repeat(4)},P1)`;
  const box = withWriters(repository());
  box.commit({ ...Object.fromEntries(names.map((name) => [name, `${bug(name)}\n`])), 'AGENTS.md': `${bug('z')}\n` });
  const order = box.json().findings.flatMap(({ file }) => (file === 'AGENTS.md' ? [] : file));
  const patch = (some) => some.map((name) => change(name, bug(name), 'ok')).join('');
  box.answers({ backend: [patch(order.slice(0, 5)), patch(order.slice(5))] });
  const { code, notes } = box.json('fix', '--yes');
  expect([code, names.map(box.read).join('')]).toEqual([1, 'ok\n'.repeat(6)]);
  expect(notes).toEqual([expect.stringContaining("AGENTS.md, which is an agent's config")]);
});

test('stops when a round closes nothing', () => {
  const box = blocked();
  box.answers({ backend: change('sum.js', broken, `${mended} // BUG(subtracts,P1)`) });
  const { code, stderr } = box.run(['fix', '--yes', '--rounds', '5']);
  expect([code, stderr, roles(box.asked())]).toEqual([1, expect.stringContaining('No progress'), ['backend', 'lead']]);
});

test('no prompt and no output holds a key, and the file keeps it', () => {
  const key = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'}`;
  const box = withWriters(repository({ 'sum.js': `// ${key}\n` }), { checks: ['cat sum.js; grep -q "a + b" sum.js'] });
  box.commit({ 'sum.js': `// ${key}\n${broken}\n` });
  box.answers({ backend: change('sum.js', broken, 'wrong'), lead: [{}, mend.replace('@@', '@@\n // [masked key]')] });
  const run = box.run(['fix', '--yes']);
  expect([run.code, box.read('sum.js')]).toEqual([0, `// ${key}\n${mended}\n`]);
  expect(JSON.stringify([run, box.asked()])).not.toContain(key);
});

test('with no writers, a command lane writes', () => {
  const box = blocked({ writers: {} });
  const lane = join(box.root, 'lane.mjs');
  const config = join(box.home, '.config/cross-review/config.json');
  const settings = JSON.parse(readFileSync(config, 'utf8'));
  writeFileSync(lane, mend);
  const either = `if [ "$CROSS_REVIEW_TASK" = fix ]; then cat '${lane}'; else exec "$@"; fi`;
  settings.lanes[0].command.unshift('sh', '-c', either, 'sh');
  writeFileSync(config, JSON.stringify(settings));
  expect([box.run(['fix', '--yes']).code, box.read('sum.js')]).toEqual([0, `${mended}\n// mine\n`]);
});
