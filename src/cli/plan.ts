import { UsageError } from '../core/errors.ts';
import { type Command, defineCommand } from './command.ts';

export const plan: Command = defineCommand({
  command: 'plan',
  describe: false,
  builder: (yargs) => yargs,
  run: () => Promise.reject(new UsageError('This command is not built yet.')),
});
