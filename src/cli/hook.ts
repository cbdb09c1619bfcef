import { UsageError } from '../core/errors.ts';
import { type Command, defineCommand } from './command.ts';

export const hook: Command = defineCommand({
  command: 'hook',
  describe: false,
  builder: (yargs) => yargs,
  run: () => Promise.reject(new UsageError('This command is not built yet.')),
});
