import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const lane = (id, script, more = {}) => ({ id, backend: 'command', model: id, command: ['sh', '-c', script], ...more });
const absent = (id, more = {}) => lane(id, '', { command: ['no-such-program'], ...more });

function doctor(box, config, ...args) {
  box.write({ 'config.json': JSON.stringify(config) });
  const { code, stdout } = box.run(['doctor', '--config', 'config.json', '--format', 'json', ...args]);
  return { code, ...JSON.parse(stdout) };
}

test('with nothing installed, outside a repository, it says how to mend each backend', () => {
  const { code, stdout } = sandbox().run(['doctor']);
  expect(code).toBe(2);
  expect(stdout).toMatch(/✓ git +2\.\d+/);
  expect(stdout).toMatch(/→ npm install -g @openai\/codex/);
  expect(stdout).toContain('NOT READY: no backend');
});

test('a missing git is reported like any other problem', () => {
  const box = sandbox();
  rmSync(join(box.bin, 'git'));
  expect(doctor(box, { lanes: [lane('a', 'true')] })).toMatchObject({ code: 2, summary: 'git is not installed.' });
});

test('a quorum of two models is enough, and nothing is called', () => {
  const box = sandbox();
  const mark = join(box.root, 'called');
  const { id, ...spare } = lane('spare', 'true');
  const lanes = [lane('a', `touch ${mark}`), absent('b', { fallback: [spare] }), absent('c')];
  const checkup = doctor(box, { lanes, author: 'a' });
  expect(checkup).toMatchObject({ code: 0, quorum: 2, lanes: [{ answers: 'a' }, { answers: id }, { answers: null }] });
  expect(checkup.lanes[2].problem.remedy).toContain('install it');
  expect(checkup.notes).toEqual([expect.stringContaining('lane a is the same model')]);
  expect(existsSync(mark)).toBe(false);
});

test('a quorum of lanes on one of two models is not enough', () => {
  const lanes = [lane('a', 'true'), lane('b', 'true', { model: 'a' }), absent('c')];
  expect(doctor(sandbox(), { lanes })).toMatchObject({ code: 2, summary: expect.stringContaining('two models') });
});

test('--live finds what only a call can, and no lane stands in for another', () => {
  const lanes = [lane('opus', 'cat'), lane('fable', 'echo Quota exceeded. >&2; exit 1')];
  const checkup = doctor(sandbox(), { lanes }, '--live');
  expect(checkup).toMatchObject({ code: 2, lanes: [{ answers: 'claude-opus-5-6' }, { answers: null }] });
  expect(checkup.lanes[1].problem.text).toContain('out of quota');
});

test('a quota that a call found spent is shown later, without a call', () => {
  const box = sandbox();
  const failed = JSON.stringify({ type: 'turn.failed', error: { message: 'Quota exceeded.' } });
  const script = `#!/bin/sh\ncase "$1" in exec) echo '${failed}'; exit 1;; *) echo codex-cli 0.177.4;; esac\n`;
  writeFileSync(join(box.bin, 'codex'), script, { mode: 0o755 });
  expect(doctor(box, {})).toMatchObject({ code: 0, quotas: [] });
  expect(doctor(box, {}, '--live').code).toBe(2);
  const later = doctor(box, {});
  expect([later.code, later.quotas.length]).toEqual([2, 6]);
  expect(later.lanes[0].problem).toMatchObject({ remedy: expect.stringContaining('doctor --live') });
});
