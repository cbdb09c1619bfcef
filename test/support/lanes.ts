import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, repository } from './sandbox.ts';

/** Gives a sandbox scripted lanes (see fixtures/scripted-lane.mjs) in the user's config, each on a model of its own. */
export function withLanes(box, { ids = ['a', 'b', 'c'], models = {}, lane = {}, ...settings } = {}) {
  const folder = join(box.root, 'lanes');
  const program = join(projectRoot, 'fixtures/scripted-lane.mjs');
  mkdirSync(folder, { recursive: true });
  mkdirSync(join(box.home, '.config/cross-review'), { recursive: true });
  const lanes = ids.map((id) => ({
    id,
    backend: 'command',
    model: models[id] ?? `model-${id}`,
    command: [process.execPath, program, folder, id],
    ...lane,
  }));
  writeFileSync(join(box.home, '.config/cross-review/config.json'), JSON.stringify({ lanes, ...settings }));
  /** Sets how lanes behave, by id or `*`. */
  const script = (acts = {}) => writeFileSync(join(folder, 'script.json'), JSON.stringify(acts));
  script();
  const logs = () =>
    readdirSync(folder)
      .filter((name) => name.startsWith('calls-'))
      .map((name) => join(folder, name));
  /** The calls made since this was last asked. */
  const calls = () =>
    logs()
      .map((path) => {
        const call = JSON.parse(readFileSync(path, 'utf8'));
        rmSync(path);
        return call;
      })
      .sort((a, b) => `${b.task}${a.lane}`.localeCompare(`${a.task}${b.lane}`));
  /** Runs a command with `--format json`, and gives the report with the exit code and the calls that it made. */
  const json = (command = '', ...args) => {
    calls();
    const words = [command, ...args].filter(Boolean);
    const cut = words.includes('--') ? words.indexOf('--') : words.length;
    const { code, stdout, stderr } = box.run(words.toSpliced(cut, 0, '--format', 'json'));
    if (!stdout) throw new Error(`exit ${code}: ${stderr}`);
    return { ...JSON.parse(stdout), code, stderr, calls: calls() };
  };
  return { ...box, script, calls, json, callsStarted: () => logs().length };
}

/** A repository on `feature`, with scripted lanes. */
export function reviewed(files, settings) {
  return withLanes(repository(files), settings);
}

/** `amount` different lines, with `changes` put in by line number. */
export function lines(amount, changes = {}, name = 'value') {
  return Array.from(
    { length: amount },
    (_, n) => `${changes[n + 1] ?? `const ${name}${n + 1} = compute(${n + 1});`}\n`,
  ).join('');
}
