// A seeded repository with six instant lanes, and the means to time the tool in it.
import { spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const launcher = fileURLToPath(new URL('../bin/cross-review.cjs', import.meta.url));
const probe = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));
export const laneIds = ['a', 'b', 'c', 'd', 'e', 'f'];

const words = 'order cart user price total item cache token queue batch page index limit retry route store event'.split(
  ' ',
);

export function generator(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const word = () => words[below(words.length)];
  const name = () => `${word()}${word().toUpperCase()}${below(1000)}`;
  return { below, name, line: () => `  const ${name()} = ${word()}.${word()}(${name()}, ${below(100)});` };
}

// The prompt is kept, to be counted. A file named after the task or the lane holds the answer.
const laneScript = `cat > "$0/calls/$1.$$"
[ -f "$0/delay.$1" ] && sleep "$(cat "$0/delay.$1")"
for answer in "$0/answer.$CROSS_REVIEW_TASK" "$0/answer.$1" "$0/answer"; do [ -f "$answer" ] && exec cat "$answer"; done`;

export function project(seed, { untouchedFiles = 20 } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'cross-review-bench-')));
  const [dir, home, lanes] = ['repo', 'home', 'lanes'].map((name) => join(root, name));
  const random = generator(seed);
  // Nothing else is inherited: NODE_EXTRA_CA_CERTS alone would slow every start of Node, and flatter each ratio.
  // PATH has only git, Node and the system's tools, so no agent CLI of this machine is in reach.
  const env = { PATH: join(root, 'bin'), HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  mkdirSync(env.PATH);
  const tools = spawnSync('sh', ['-c', 'for tool in git sh cat sleep; do command -v $tool; done'], {
    encoding: 'utf8',
  });
  for (const path of [process.execPath, ...tools.stdout.trim().split('\n')])
    symlinkSync(path, join(env.PATH, basename(path)));
  const put = (path, text) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  const exec = (program, args, more = {}) =>
    spawnSync(program, args, { cwd: dir, env: { ...env, ...more }, encoding: 'utf8', maxBuffer: 2 ** 30 });
  const git = (...args) => exec('git', args).stdout.trim();
  const commit = () => {
    git('add', '-A');
    git('commit', '-qm', 'Change');
  };
  const files = new Map();
  const write = (path, lines) => {
    files.set(path, lines);
    put(join(dir, path), `${lines.join('\n')}\n`);
  };
  const panel = laneIds.map((id) => ({
    id,
    backend: 'command',
    model: `model-${id}`,
    command: ['sh', '-c', laneScript, lanes, id],
  }));
  const writer = { backend: 'command', model: 'writer', command: panel[0].command };
  put(join(home, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n');
  put(
    join(home, '.config/cross-review/config.json'),
    JSON.stringify({ lanes: panel, writers: { frontend: writer, backend: writer, lead: writer } }),
  );
  mkdirSync(join(lanes, 'calls'), { recursive: true });
  const tell = (name, value) => put(join(lanes, name), typeof value === 'string' ? value : JSON.stringify(value));
  tell('answer', { findings: [] });
  for (let n = 0; n < untouchedFiles; n += 1) put(join(dir, `lib/${n % 250}/${n}.ts`), `${random.line()}\n`);
  git('init', '-q', '-b', 'main');
  commit();
  git('checkout', '-qb', 'feature');

  /** One run: wall time, peak memory, calls and prompt bytes. */
  const run = (args, expected = [0, 1]) => {
    const start = performance.now();
    const { status, stdout, stderr } = exec(process.execPath, ['-r', probe, launcher, ...args], {
      PEAK_FILE: join(root, 'peak'),
    });
    const ms = performance.now() - start;
    if (!expected.includes(status))
      throw new Error(`cross-review ${args.join(' ')} exited ${status}: ${stderr}${stdout.slice(-500)}`);
    const prompts = readdirSync(join(lanes, 'calls')).map((name) => join(lanes, 'calls', name));
    const bytes = prompts.reduce((sum, path) => sum + statSync(path).size, 0);
    for (const path of prompts) rmSync(path);
    return {
      ms,
      stdout,
      megabytes: Number(readFileSync(join(root, 'peak'), 'utf8')) / 1024,
      calls: prompts.length,
      bytes,
    };
  };
  return {
    ...{ root, dir, env, random, files, git, commit, tell, run, write, put },
    bareNode() {
      const start = performance.now();
      exec(process.execPath, ['-e', '0']);
      return performance.now() - start;
    },
    /** Commits this many new lines, a hundred to a file. */
    add(lines) {
      for (let n = 0; n < lines / 100; n += 1)
        write(`src/${n % 40}/part${n}.ts`, Array.from({ length: 100 }, random.line));
      commit();
    },
    /** The same number of changed lines, half removed and half added, in files that main has. */
    rewrite(lines) {
      this.add(lines);
      git('branch', '-f', 'main');
      for (const [path, old] of files)
        write(
          path,
          old.map((line, n) => (n % 20 < 10 ? random.line() : line)),
        );
      commit();
    },
    /** Commits a change to five neighbouring lines. */
    fixFiveLines() {
      const [path, lines] = [...files][random.below(files.size)];
      write(path, lines.toSpliced(random.below(95), 5, ...Array.from({ length: 5 }, random.line)));
      commit();
    },
    /** Has every lane report the same `amount` defects. */
    report(amount) {
      const paths = [...files.keys()];
      const findings = Array.from({ length: amount }, (_, n) => {
        const [file, line] = [paths[n % paths.length], 1 + random.below(100)];
        const [title, detail] = [4, 30].map((length) => Array.from({ length }, random.name).join(' '));
        return { file, line, severity: 'P2', title, detail, quote: files.get(file)[line - 1], fix: 'Check it first.' };
      });
      tell('answer', { findings });
      return findings;
    },
    /** Back to a repository that was never reviewed. */
    forget() {
      git('config', '--remove-section', 'branch.feature');
      for (const path of [join(dir, '.git/cross-review'), join(home, '.cache')])
        rmSync(path, { recursive: true, force: true });
    },
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
}
