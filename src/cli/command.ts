import type { ArgumentsCamelCase, Argv, CommandModule } from 'yargs';

export interface GlobalOptions {
  config: string | undefined;
}

export type Command = CommandModule<GlobalOptions, never>;

interface Definition<Options> {
  command: string;
  describe: string | false;
  builder(yargs: Argv<GlobalOptions>): Argv<Options>;
  /** Returns the exit code. It loads its workflow with `import()`, so that other commands do not pay for it. */
  run(options: ArgumentsCamelCase<Options>): Promise<number>;
}

export function defineCommand<Options>({ run, ...definition }: Definition<Options>): Command {
  const handler = async (options: ArgumentsCamelCase<Options>): Promise<void> => {
    process.exitCode = await run(options);
  };
  return { ...definition, handler } as unknown as Command;
}

/** Declared as text, since yargs would read a revision such as 12345e6 as a number. Given twice, the last one counts. */
export function textOption(describe: string): {
  type: 'string';
  nargs: 1;
  describe: string;
  coerce(value: string | string[]): string;
} {
  return { type: 'string', nargs: 1, describe, coerce: (value) => [value].flat().at(-1) as string };
}
