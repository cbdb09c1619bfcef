import { resolve } from 'node:path';
import { type Command, defineCommand } from './command.ts';
import { outputOptions, printReport, printText } from './output.ts';

export const demo: Command = defineCommand({
  command: 'demo',
  describe: 'Take a sample branch from blocked to merged, on scripted reviewers',
  builder: (yargs) => outputOptions(yargs),
  async run({ format, output }): Promise<number> {
    const { renderDemo, runDemo } = await import('../workflows/demo.ts');
    if ((format ?? 'text') === 'text' && !output)
      await runDemo({ say: printText, show: (report) => printReport(report, {}) });
    else {
      process.stderr.write('The reviewers in this report are scripted.\n');
      await printText(
        await renderDemo([...(format ? ['--format', format] : []), ...(output ? ['--output', resolve(output)] : [])]),
      );
    }
    return 0;
  },
});
