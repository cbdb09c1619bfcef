import { isatty } from 'node:tty';
import { UsageError } from '../core/errors.ts';
import { type Command, defineCommand, textOption } from './command.ts';
import { printText } from './output.ts';
import { withProgress } from './progress.ts';
import { timeoutOption } from './timeout.ts';

export const chain: Command = defineCommand({
  command: 'chain',
  describe: 'Run prompts in sequence, each given the output of the one before',
  builder: (yargs) =>
    yargs
      .option('file', { alias: 'f', ...textOption('The pipeline; by default, stdin') })
      .option('format', { choices: ['text', 'json'], requiresArg: true, describe: 'How to print the result' })
      .option('json', { type: 'boolean', conflicts: 'format', describe: 'The same as --format json' })
      .option('timeout', timeoutOption),
  async run({ file = '-', format, json, timeout, config }): Promise<number> {
    if (file === '-' && isatty(0)) throw new UsageError('Give a pipeline with --file FILE, or on stdin.');
    const [{ runChain }, text, { inertJson }] = await Promise.all([
      import('../workflows/chain/index.ts'),
      import('../report/chain.ts'),
      import('../report/inert.ts'),
    ]);
    const asJson = json || format === 'json';
    const result = await withProgress({}, (progress) =>
      runChain({
        file,
        config,
        timeoutSeconds: timeout,
        progress,
        onStart: asJson ? undefined : (...step) => printText(text.renderStepHeading(...step)),
        onResult: asJson ? undefined : (step) => printText(text.renderStepOutput(step)),
      }),
    );
    await printText(asJson ? inertJson(result) : text.renderChainSummary(result));
    return result.failed_step === 0 ? 0 : 1;
  },
});
