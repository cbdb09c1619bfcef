import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { committedConfig } from '../config/load.ts';
import { defaultSettings } from '../config/settings.ts';
import { UsageError } from '../core/errors.ts';
import { inertLine } from '../report/inert.ts';
import { readInput, userDir, writeAtomically } from '../system/files.ts';
import { packagePath } from '../system/package.ts';
import { defaultBranch, findRepository } from '../system/repository.ts';

const schemaName = 'config.schema.json';

/** A link to nowhere counts too. */
const exists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** The schema is copied beside the config, so that an editor finds it offline and on every machine. */
function writeConfig(path: string, schema: string, settings: object): string {
  if (exists(path)) throw new UsageError(`${path} exists already, and was left as it is. Edit it, or remove it first.`);
  const schemaPath = join(dirname(path), schema);
  if (!exists(schemaPath)) writeAtomically(schemaPath, readInput(packagePath('schemas', schemaName)));
  writeAtomically(path, `${JSON.stringify({ $schema: `./${schema}`, ...settings }, null, 2)}\n`);
  return inertLine(`Wrote ${path}, with its schema for editors in ${schema}.`);
}

/** It names no lanes and no language, which would override those of everyone who works on the project. */
export async function initRepository(): Promise<string[]> {
  const repository = await findRepository();
  if (!repository) throw new UsageError('This is not a git work tree. Run init in one, or run init --user.');
  const { gate, crossCheck, ignore } = defaultSettings;
  const base = defaultBranch(repository)?.name;
  return [
    writeConfig(join(repository.root, committedConfig), `.cross-review/${schemaName}`, { gate, crossCheck, ignore }),
    inertLine(`Commit both. The config counts once it is on the base branch${base ? ` (${base})` : ''}.`),
    `To try it before that, pass --config ${committedConfig}.`,
  ];
}

export function initUser(): string[] {
  const { language, concurrency } = defaultSettings;
  return [
    writeConfig(join(userDir('CONFIG'), 'config.json'), schemaName, { language, concurrency }),
    'It counts at once, in every repository. Without "lanes", the panel is built from',
    'what is installed: cross-review doctor shows it.',
  ];
}
