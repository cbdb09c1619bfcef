import { type Command, defineCommand, textOption } from './command.ts';
import { outputOptions, printReport } from './output.ts';
import { withProgress } from './progress.ts';
import { choosePull, nameOption, pullOptions } from './pull-request.ts';
import { timeoutOption } from './timeout.ts';

export const gate: Command = defineCommand({
  command: 'gate [rev]',
  describe: 'Pass only if a committed change is clear',
  builder: (yargs) =>
    outputOptions(yargs)
      .positional('rev', { type: 'string', describe: 'The branch or commit to merge. HEAD by default' })
      .options({
        base: { ...textOption('The branch that it would merge into'), conflicts: 'pr' },
        name: nameOption,
        ...pullOptions,
        review: { type: 'boolean', default: true, describe: 'Review what is missing; --no-review only looks it up' },
        override: { type: 'boolean', describe: 'Admit exactly this change, on the record' },
        note: { ...textOption('Why the gate is overridden'), implies: 'override' },
        timeout: timeoutOption,
      }),
  async run(options): Promise<number> {
    const { checkGate, overrideGate, passes, runGate } = await import('../workflows/gate.ts');
    const { rev, base, name, config, timeout } = options;
    const pull = await choosePull(options);
    const request = { rev, base, name, config, timeout, output: options.output, ...pull.selection };
    const { report, files } = await (options.override
      ? overrideGate(request, options.note)
      : options.review
        ? withProgress(options, (progress) => runGate(request, progress))
        : checkGate(request));
    const code = await printReport(report, options, { files });
    await pull.post(report);
    return passes(report) ? 0 : code;
  },
});
