import { type Command, defineCommand } from './command.ts';
import { outputOptions, printReport } from './output.ts';

export const aggregate: Command = defineCommand({
  command: 'aggregate <files..>',
  describe: 'Merge reviews that already exist, one lane a file',
  builder: (yargs) =>
    outputOptions(yargs).positional('files', {
      type: 'string',
      array: true,
      demandOption: true,
      describe: 'JSON, Codex or Markdown reviews, SARIF or rdjson',
    }),
  async run(options): Promise<number> {
    const { aggregateFiles } = await import('../workflows/aggregate.ts');
    return printReport(await aggregateFiles(options.files, options.config), options);
  },
});
