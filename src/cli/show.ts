import { type Command, defineCommand } from './command.ts';
import { outputOptions, printReport } from './output.ts';

export const show: Command = defineCommand({
  command: 'show <id>',
  describe: 'Show one finding with every vote',
  builder: (yargs) => outputOptions(yargs).positional('id', { type: 'string', demandOption: true }),
  async run(options): Promise<number> {
    const { showFinding } = await import('../workflows/status.ts');
    const { report, files } = await showFinding({ config: options.config, output: options.output }, options.id);
    await printReport(report, options, { files, detailed: true });
    return 0;
  },
});
