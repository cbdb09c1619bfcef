import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLanes } from './lanes.ts';
import { projectRoot } from './sandbox.ts';

const roles = ['frontend', 'backend', 'lead'];

/** Gives a sandbox scripted lanes and scripted writers (see fixtures/scripted-writer.mjs). */
export function withWriters(box, settings = {}) {
  const folder = join(box.root, 'writers');
  mkdirSync(folder);
  const command = (role) => [process.execPath, join(projectRoot, 'fixtures/scripted-writer.mjs'), folder, role];
  const writers = roles.map((role) => [role, { backend: 'command', model: role, command: command(role) }]);
  const answers = (script) => {
    for (const role of roles) writeFileSync(join(folder, `${role}.json`), JSON.stringify([script[role] ?? []].flat()));
  };
  /** The writers' calls since this was last asked. */
  const asked = () => {
    const log = readFileSync(join(folder, 'calls'), { encoding: 'utf8', flag: 'a+' });
    writeFileSync(join(folder, 'calls'), '');
    return log.split('\n').filter(Boolean).map(JSON.parse);
  };
  /** All that a failure must leave as it was. */
  const state = () => [
    box.read('.git/index'),
    box.git('rev-parse', 'HEAD'),
    box.git('--no-optional-locks', 'status', '--porcelain', '-uall'),
    box.git('diff-files', '-p'),
  ];
  answers({});
  return {
    ...withLanes(box, { ids: ['a', 'b'], writers: Object.fromEntries(writers), ...settings }),
    answers,
    asked,
    state,
  };
}
