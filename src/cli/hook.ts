import { UsageError } from '../core/errors.ts';
import { hookNames, refusedCode } from '../hooks/script.ts';
import { inertLine } from '../report/inert.ts';
import { type Command, defineCommand } from './command.ts';
import { printText } from './output.ts';

const textOf = (lines: string[]): string => lines.map((line) => `${inertLine(line)}\n`).join('');

const install: Command = defineCommand({
  command: 'install',
  describe: 'Refuse merges into protected branches that do not pass the gate',
  builder: (yargs) =>
    yargs.options({
      push: { type: 'boolean', describe: 'Gate pushes to them too; --no-push turns that off' },
      'post-commit': { type: 'boolean', describe: 'Review in the background after each commit' },
    }),
  async run({ config, push, postCommit }): Promise<number> {
    const { installHooks } = await import('../workflows/hook/install.ts');
    await printText(textOf(await installHooks({ config, push, postCommit })));
    return 0;
  },
});

const uninstall: Command = defineCommand({
  command: 'uninstall',
  describe: 'Remove the hooks and put back what was there',
  builder: (yargs) => yargs,
  async run(): Promise<number> {
    const { uninstallHooks } = await import('../workflows/hook/install.ts');
    await printText(textOf(await uninstallHooks()));
    return 0;
  },
});

const run: Command = defineCommand({
  command: 'run <name> [args..]',
  describe: false,
  builder: (yargs) =>
    yargs
      .positional('name', { choices: hookNames, demandOption: true })
      .positional('args', { type: 'string', array: true }),
  async run({ name, args = [], config }): Promise<number> {
    const { runHook } = await import('../workflows/hook/run.ts');
    const refusal = await runHook(name, args, config);
    process.stderr.write(textOf(refusal));
    return refusal.length > 0 ? refusedCode : 0;
  },
});

export const hook: Command = defineCommand({
  command: 'hook',
  describe: 'Install or remove the git hooks that enforce the gate',
  builder: (yargs) => yargs.command([install, uninstall, run]),
  run: () => Promise.reject(new UsageError('Say which: cross-review hook install, or cross-review hook uninstall.')),
});
