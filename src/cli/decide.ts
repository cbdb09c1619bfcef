import type { Options } from 'yargs';
import { inertLine } from '../report/inert.ts';
import type { Decision } from '../workflows/decide.ts';
import { type Command, defineCommand, textOption } from './command.ts';
import { outputOptions, printReport, printText } from './output.ts';

function decision(name: 'refuse' | 'escalate' | 'reopen', describe: string, options: Record<string, Options>): Command {
  return defineCommand({
    command: `${name} <id>`,
    describe,
    builder: (yargs) => outputOptions(yargs).options(options).positional('id', { type: 'string', demandOption: true }),
    async run(given): Promise<number> {
      const [workflows, { verdictLine }] = await Promise.all([
        import('../workflows/decide.ts'),
        import('../report/wording.ts'),
      ]);
      const { id, reason, evidence, note, config, output } = given as unknown as Decision;
      const { message, report } = await workflows[name]({ id, reason, evidence, note, config, output });
      if (given.format || given.output) await printReport(report, given as object);
      else await printText(`${inertLine(message)}\n${inertLine(verdictLine(report))}\n`);
      return 0;
    },
  });
}

const note = textOption('Why, in your own words');

export const refuse: Command = decision('refuse', 'Refuse a finding, for a valid reason', {
  reason: textOption('false-positive, intended, pre-existing or deferred'),
  evidence: textOption('A file:line, a ticket or a URL, as the reason needs'),
  note,
});
export const escalate: Command = decision('escalate', 'Make a P3 or a disputed finding block', { note });
export const reopen: Command = decision('reopen', 'Take back a refusal', {});
