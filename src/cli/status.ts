import { inertLine } from '../report/inert.ts';
import { type Command, defineCommand, textOption } from './command.ts';
import { outputOptions, printReport, printText } from './output.ts';
import { choosePull, nameOption, pullOptions } from './pull-request.ts';
import { timeoutOption } from './timeout.ts';

export const status: Command = defineCommand({
  command: 'status [rev]',
  describe: 'Show the stored fix list and what to do next',
  builder: (yargs) =>
    outputOptions(yargs)
      .positional('rev', { type: 'string', describe: 'Another branch than the current one' })
      .options({
        base: { ...textOption('The base, where it is not that of the last round'), conflicts: 'pr' },
        name: nameOption,
        ...pullOptions,
        comment: { ...pullOptions.comment, conflicts: ['export', 'import'] },
        wait: { type: 'boolean', describe: 'Wait for a running round first' },
        timeout: { ...timeoutOption, implies: 'wait', describe: 'Wait at most this many seconds' },
        export: textOption('Write the findings and decisions to a file'),
        import: textOption('Take in the findings and decisions from a file'),
      }),
  async run(options): Promise<number> {
    const pull = await choosePull(options);
    const request = {
      rev: options.rev,
      base: options.base,
      name: options.name,
      committed: options.rev !== undefined,
      config: options.config,
      output: options.output ?? options.export,
      ...pull.selection,
    };
    if (options.import !== undefined || options.export !== undefined) {
      const { exportReview, importReview } = await import('../workflows/transfer.ts');
      const said = options.import === undefined ? [] : await importReview(request, options.import);
      if (options.export !== undefined) said.push(await exportReview(request, options.export));
      await printText(said.map((line) => `${inertLine(line)}\n`).join(''));
      return 0;
    }
    const { readStatus } = await import('../workflows/status.ts');
    const { report, files } = await readStatus({
      ...request,
      waitSeconds: options.wait ? (options.timeout ?? Infinity) : 0,
    });
    const code = await printReport(report, options, { files });
    await pull.post(report);
    return code;
  },
});
