import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tempDir } from './temp.ts';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));
export const launcher = join(projectRoot, 'bin/cross-review.cjs');

const tools = 'git sh bash env cat sleep true false grep sed dirname basename rm mkdir uname tr ls touch chmod cp mv';
const found = spawnSync('sh', ['-c', `for t in ${tools}; do which $t; done`], { encoding: 'utf8' }).stdout.split('\n');

/** An empty working folder with a HOME and PATH of its own, so no agent CLI, login or key of this machine is in reach. */
export function sandbox(folder = 'repo') {
  const root = tempDir();
  const [dir, home, bin, tmp] = [folder, 'home', 'bin', 'tmp'].map((name) => join(root, name));
  for (const path of [dir, home, bin, tmp]) mkdirSync(path);
  for (const path of found.filter(Boolean)) symlinkSync(path, join(bin, path.split('/').at(-1)));
  symlinkSync(process.execPath, join(bin, 'node'));
  const env = { HOME: home, PATH: bin, TMPDIR: tmp, LANG: 'C.UTF-8', GIT_CONFIG_NOSYSTEM: '1' };
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');

  const optionsOf = (options = {}) => ({ cwd: dir, ...options, env: { ...env, ...options.env } });
  const exec = (program, args, options) => {
    const run = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28, ...optionsOf(options) });
    return { code: run.status, stdout: run.stdout, stderr: run.stderr };
  };
  const git = (...args) => {
    const { code, stdout, stderr } = exec('git', args);
    if (code !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return stdout.trim();
  };
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text);
    }
  };
  const commit = (files = {}, message = 'Change') => {
    write(files);
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', message);
    return git('rev-parse', 'HEAD');
  };
  /** Starts the tool without blocking, for tests that serve it or signal it. */
  const start = (args, options) => {
    const child = spawn(process.execPath, [launcher, ...args], optionsOf(options));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.end(options?.input);
    const done = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...output })));
    return { child, output, done };
  };
  const run = (args = [], options = {}) => exec(process.execPath, [launcher, ...args], options);
  const read = (path) => readFileSync(join(dir, path), 'utf8');
  return { root, dir, home, bin, env, exec, git, write, read, commit, run, start };
}

/** A repository with one commit on `main`, checked out on `feature`. */
export function repository(files = { 'README.md': '# Sample\n' }, folder = 'repo') {
  const box = sandbox(folder);
  box.git('init', '-q', '-b', 'main');
  box.commit(files, 'Start');
  box.git('checkout', '-q', '-b', 'feature');
  return box;
}
