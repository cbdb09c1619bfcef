import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf, UsageError } from '../core/errors.ts';
import { aggregate } from './aggregate.ts';
import { chain } from './chain.ts';
import { doctor } from './doctor.ts';
import { execute } from './execute.ts';
import { fix } from './fix.ts';
import { hook } from './hook.ts';
import { init } from './init.ts';
import { plan } from './plan.ts';
import { skill } from './skill.ts';

const commands = [aggregate, hook, doctor, init, skill, fix, plan, execute, chain];

async function main(): Promise<void> {
  await yargs(process.argv.slice(2))
    .scriptName('cross-review')
    .version(manifest.version)
    .option('config', { type: 'string', requiresArg: true, describe: 'A config file, read after the others' })
    .command(commands)
    .strict()
    .exitProcess(false)
    .fail((message, error) => {
      throw message ? new UsageError(`${message} (see cross-review --help)`) : error;
    })
    .parseAsync();
}

main().catch((error: unknown) => {
  process.stderr.write(`cross-review: ${messageOf(error)}\n`);
  process.exitCode = 2;
});
