import { type Command, defineCommand, textOption } from './command.ts';
import { outputOptions, printReport } from './output.ts';
import { withProgress } from './progress.ts';
import { timeoutOption } from './timeout.ts';

export const plan: Command = defineCommand({
  command: 'plan <requirement> <plan>',
  describe: 'Ask the lanes what a plan leaves out, before any code exists',
  builder: (yargs) =>
    outputOptions(yargs)
      .positional('requirement', { type: 'string', demandOption: true, describe: 'The request: a file, or its text' })
      .positional('plan', { type: 'string', demandOption: true, describe: 'A file that lists R1, R2 and so on' })
      // Without this, yargs turns "-" into an empty string.
      .nargs({ requirement: 1, plan: 1 })
      .options({
        focus: textOption('What every lane should look at besides the rubric'),
        lanes: textOption('Run only these lanes, as in sol,opus'),
        timeout: timeoutOption,
      }),
  async run(options): Promise<number> {
    const { reviewPlan } = await import('../workflows/plan.ts');
    const lanes = options.lanes?.match(/[^,]+/g)?.map((id) => id.trim());
    const { report, file } = await withProgress(options, (progress) => reviewPlan({ ...options, lanes }, progress));
    return printReport(report, options, { files: async () => [file] });
  },
});
