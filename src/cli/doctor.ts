import { type Command, defineCommand } from './command.ts';
import { printText } from './output.ts';

export const doctor: Command = defineCommand({
  command: 'doctor',
  describe: 'Check each backend, and show the panel that would run',
  builder: (yargs) =>
    yargs
      .option('live', { type: 'boolean', describe: 'Also send one tiny prompt a lane' })
      .option('format', { choices: ['text', 'json'], default: 'text', requiresArg: true, describe: 'How to print it' }),
  async run({ config, live, format }) {
    const [{ runDoctor }, { createProgress }, { renderCheckup }, { inertJson }] = await Promise.all([
      import('../workflows/doctor.ts'),
      import('../report/progress/index.ts'),
      import('../report/checkup.ts'),
      import('../report/inert.ts'),
    ]);
    const progress = live ? createProgress('auto') : undefined;
    const checkup = await runDoctor({ config, live: progress }).finally(() => progress?.close());
    await printText(format === 'json' ? inertJson(checkup) : renderCheckup(checkup));
    return checkup.ok ? 0 : 2;
  },
});
