import { inertLine } from '../report/inert.ts';
import type { Installation } from '../workflows/skill.ts';
import { type Command, defineCommand } from './command.ts';
import { printText } from './output.ts';

function linesOf({ usage, path, outcome, backup }: Installation): string[] {
  const use = `  Use it as ${usage}.`;
  return {
    installed: [`Installed ${path}`, use],
    updated: [`Updated ${path}`, use],
    unchanged: [`Up to date: ${path}`, use],
    replaced: [`Replaced ${path}`, `  Your copy is now ${backup}`, use],
    kept: [`Kept ${path}`, '  It has been edited, or is not ours. --force replaces it and keeps a copy.'],
  }[outcome];
}

export const skill: Command = defineCommand({
  command: 'skill <action>',
  describe: 'Install the /cross-review skill for Claude Code, Codex and pi',
  builder: (yargs) =>
    yargs
      .positional('action', { choices: ['install'] })
      .option('project', {
        type: 'boolean',
        default: false,
        describe: 'Install in this repository, for the whole team',
      })
      .option('force', { type: 'boolean', default: false, describe: 'Replace an edited skill, and keep a copy of it' }),
  async run(options): Promise<number> {
    const { installSkill } = await import('../workflows/skill.ts');
    const installations = await installSkill(options);
    await printText(`${installations.flatMap(linesOf).map(inertLine).join('\n')}\n`);
    return installations.some(({ outcome }) => outcome === 'kept') ? 2 : 0;
  },
});
