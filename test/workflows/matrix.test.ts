// Lanes that run apart, each with --lanes and a ledger of its own, and are joined by aggregate.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

const ids = ['a', 'b', 'c', 'd'];
const key = ['ghp', '_', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('');
const at = (line, severity, title, file = 'a.js') => ({ file, line, severity, title });

function prepared({ files = { 'a.js': lines(40) }, acts, settings }) {
  const box = reviewed(undefined, { ids, crossCheck: false, ...settings });
  box.commit(files);
  box.script(acts);
  const forget = () => rmSync(join(box.dir, '.git/cross-review'), { recursive: true, force: true });
  const apart = (lanes, before = () => {}) =>
    lanes.map((lane) => {
      forget();
      before();
      const file = join(box.root, `${lane}.json`);
      box.run(['--lanes', lane, '--output', file]);
      return file;
    });
  // Outside the repository and without the config, as in a job that has only the artifacts.
  const joined = (files) => {
    const options = { cwd: box.root, env: { XDG_CONFIG_HOME: box.root } };
    const { code, stdout, stderr } = box.run(['aggregate', ...files, '--format', 'json'], options);
    return { code, stderr, ...(stdout && JSON.parse(stdout)) };
  };
  return { ...box, forget, apart, joined };
}

function essence({ code, verdict, consensusClear, quorum, findings, lanes }) {
  const rows = lanes.map(({ id, model, status }) => [id, model, status]);
  return { code, verdict, consensusClear, quorum, findings, rows };
}

const agreeing = 'a(); // BUG(leak,P2)\nb(); // BUG(race,P1,a c)\nc(); // BUG(typo,P3)\nd(); // BUG(drop,P2,d)\n';
const lone = { a: { findings: [at(3, 'P1', 'Overflow')] } };
const invented = { findings: [at(3, 'P1', 'Overflow', 'nowhere.js')] };

test.each([
  ['clear', 'nothing is found', {}],
  ['blocked', 'lanes agree', { files: { 'a.js': agreeing } }],
  ['clear', 'one lane fails', { acts: { b: { fail: true } } }],
  ['inconclusive', 'three lanes fail', { acts: { '*': { text: 'Sorry.' }, a: { text: '{"findings":[]}' } } }],
  [
    'inconclusive',
    'only one model answers',
    { settings: { models: { a: 'm', b: 'm' } }, acts: { c: { fail: true }, d: { fail: true } } },
  ],
  ['blocked', 'the change adds a key', { files: { 'a.js': `const token = '${key}';\n` } }],
  ['clear', 'a lone finding meets the consensus gate', { settings: { gate: 'consensus' }, acts: lone }],
  ['clear', 'one lane invents a place', { acts: { a: invented } }],
  ['blocked', 'two lanes invent the same place', { acts: { a: invented, b: invented } }],
  ['empty', 'nothing is reviewable', { files: { 'package-lock.json': '{}\n' } }],
])("the verdict is %s, with one machine's findings, when %s", (verdict, _when, scenario) => {
  const box = prepared(scenario);
  const together = box.json();
  expect(together.verdict).toBe(verdict);
  expect(essence(box.joined(box.apart(ids)))).toEqual(essence(together));
});

test('imported findings and refusals count once, as on one machine', () => {
  const box = prepared({ files: { 'a.js': agreeing } });
  const { id } = box.json().findings.find(({ title }) => title === 'leak');
  box.run(['refuse', id, '--reason', 'deferred', '--evidence', 'SHOP-12', '--note', 'Next week']);
  const decisions = join(box.root, 'decisions');
  box.run(['status', '--export', decisions]);
  const take = () => box.run(['status', '--import', decisions]);
  box.forget();
  take();
  const together = box.json();
  expect(together.findings.at(-1)).toMatchObject({ id, status: 'refused' });
  const withoutOpinions = (report) =>
    essence({ ...report, findings: report.findings.map(({ opinions, ...rest }) => rest) });
  expect(withoutOpinions(box.joined(box.apart(ids, take)))).toEqual(withoutOpinions(together));
});

test('a missing, doubled, damaged or stale report never stands in for a lane', () => {
  const box = prepared({ settings: { ids: ['a', 'b'] } });
  const [a, b] = box.apart(['a', 'b']);
  const write = (name, text) => {
    writeFileSync(join(box.root, name), text);
    return name;
  };
  const textOfB = box.exec('cat', [b]).stdout;
  expect(box.joined([a, write('b.ndjson', box.run(['--lanes', 'b', '--format', 'ndjson']).stdout)]).code).toBe(0);
  // Two lanes have a quorum of one, which must still include both models.
  expect(box.joined([a])).toMatchObject({ code: 3, lanes: [{ status: 'ok' }, { id: 'b', status: 'failed' }] });
  expect(box.joined([b, write('copy.json', textOfB)]).code).toBe(3);
  expect(box.joined([a, write('other.json', '{"findings":[]}')]).code).toBe(3);
  expect(box.joined([a, write('b.txt', textOfB.slice(0, -20))]).lanes[1].reason).toContain('cut off');
  expect(box.joined([write('noisy.txt', `Round 1\n${textOfB}`)]).code).toBe(3);

  box.commit({ 'a.js': lines(41) });
  expect(box.joined([a, write('stale.json', box.run(['status', '--format', 'json']).stdout)]).code).toBe(3);
  expect(box.joined([a, ...box.apart(['b'])])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('different changes'),
  });
});

test('a lane that misses one shard has failed, and what it found in the others counts', () => {
  const files = {
    'a.js': lines(1100, { 5: 'a(); // BUG(leak,P2,a)' }),
    'z.js': lines(1100, { 1090: 'poison();' }, 'z'),
  };
  const box = prepared({
    files,
    settings: { ids: ['a', 'b'], lane: { contextTokens: 40_000 } },
    acts: { a: { fail: 'poison' } },
  });
  const report = box.joined(box.apart(['a', 'b']));
  expect(report).toMatchObject({ code: 1, consensusClear: false, findings: [{ title: 'leak' }] });
  expect(report.lanes.map(({ status }) => status)).toEqual(['failed', 'ok']);
});
