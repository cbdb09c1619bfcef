import { type Command, defineCommand } from './command.ts';
import { outputOptions, printReport } from './output.ts';

// The files are not a declared positional: yargs would silently drop `-` and whatever follows `--`, each a lane.
export const aggregate: Command = defineCommand({
  command: 'aggregate',
  describe: 'Merge review files that already exist, one lane a file',
  builder: (yargs) =>
    outputOptions(yargs)
      .usage('$0 aggregate FILE...\n\nMerge JSON, Codex or Markdown reviews, SARIF or rdjson. "-" is stdin.')
      .parserConfiguration({ 'parse-positional-numbers': false })
      .strict(false)
      .strictOptions(),
  async run(options): Promise<number> {
    const { aggregateFiles } = await import('../workflows/aggregate.ts');
    const files = [options._.slice(1), options['--'] ?? []].flat().map(String);
    return printReport(await aggregateFiles(files, options.config), options);
  },
});
