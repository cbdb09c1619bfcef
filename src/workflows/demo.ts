import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { shellWord } from '../core/text.ts';
import { packagePath, selfCommand } from '../system/package.ts';
import { runProgram } from '../system/process.ts';
import { withScratch } from '../system/scratch.ts';

export interface Audience {
  say(text: string): Promise<void>;
  show(report: Report): Promise<unknown>;
}

const laneIds = ['one', 'two', 'three', 'four', 'five', 'six'];

interface Stage {
  /** Runs git or this tool in the sample repository, and gives all that it printed. */
  run(words: string[], expected?: number): Promise<{ stdout: string; stderr: string }>;
  commit(files: string, message: string): Promise<void>;
}

/** A repository and a home of their own, so that the user's config, hooks and logins play no part. */
async function setUp(scratch: string): Promise<Stage> {
  const cwd = join(scratch, 'shop');
  const put = (path: string, text: string): void => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  const reviewer = [process.execPath, packagePath('fixtures/demo/reviewer.mjs')];
  const lanes = laneIds.map((id) => ({ id, backend: 'command', model: `scripted-${id}`, command: [...reviewer, id] }));
  put(join(scratch, '.config/cross-review/config.json'), JSON.stringify({ lanes }));
  put(join(scratch, '.gitconfig'), '[user]\nname = Demo\nemail = demo@example.invalid\n');
  mkdirSync(cwd);
  const env = { PATH: process.env.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: '1' };

  const run: Stage['run'] = async (words, expected = 0) => {
    const [program, ...args] = words[0] === 'git' ? words : [...selfCommand, ...words.slice(1)];
    const result = await runProgram(program as string, args, { cwd, env });
    if (result.exitCode === expected) return result;
    throw new UsageError(`The demo's "${words.join(' ')}" went wrong: ${result.startError ?? result.stderr.trim()}`);
  };
  const commit: Stage['commit'] = async (files, message) => {
    const from = packagePath('fixtures/demo', files);
    for (const path of readdirSync(from, { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.txt'),
    )) {
      put(join(cwd, path.slice(0, -'.txt'.length)), readFileSync(join(from, path), 'utf8'));
    }
    await run(['git', 'add', '-A']);
    await run(['git', 'commit', '-m', message]);
  };
  await run(['git', 'init', '-b', 'main']);
  await commit('base', 'Start the shop');
  await run(['git', 'switch', '-c', 'refunds']);
  await commit('change', 'Add refunds');
  return { run, commit };
}

/** The whole story on scripted reviewers: blocked, a fix, a refusal, clear, merged. */
export function runDemo({ say, show }: Audience): Promise<void> {
  return withScratch(async (scratch) => {
    const { run, commit } = await setUp(scratch);
    const act = async (words: string[], expected = 0): Promise<void> => {
      const { stdout, stderr } = await run(words, expected);
      await say(`$ ${words.map(shellWord).join(' ')}\n${(stdout + stderr).replaceAll(`${scratch}/`, '')}\n`);
    };
    const round = async (expected: number): Promise<Report> => {
      const report: Report = JSON.parse((await run(['cross-review', '--format', 'json'], expected)).stdout);
      await say('$ cross-review\n');
      await show(report);
      return report;
    };

    await say(
      '# The six reviewers here are scripted, and no model is called.\n# The repository, the rounds and the gate are real.\n\n',
    );
    await act(['cross-review', 'hook', 'install']);
    const { findings } = await round(1);
    await say('\n# The hook keeps the branch out of main.\n');
    await run(['git', 'switch', 'main']);
    await act(['git', 'merge', 'refunds'], 128);
    await run(['git', 'switch', 'refunds']);
    await say('# Two findings are fixed in a commit. The third is refused, with evidence.\n');
    await commit('fix', 'Let a failed refund fail, and count earlier refunds');
    const lone = findings.find(({ consensus }) => !consensus)?.id ?? '';
    const why = ['--evidence', 'docs/refunds.md:3', '--note', 'The provider sets the limit'];
    await act(['cross-review', 'refuse', lone, '--reason', 'intended', ...why]);
    await round(0);
    await say('\n# Now the merge goes through.\n');
    await run(['git', 'switch', 'main']);
    await act(['git', 'merge', 'refunds']);
  });
}

/** The demo's first round alone, rendered with these flags. */
export function renderDemo(flags: string[]): Promise<string> {
  return withScratch(async (scratch) => {
    const { run } = await setUp(scratch);
    return (await run(['cross-review', ...flags], 1)).stdout;
  });
}
