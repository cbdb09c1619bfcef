import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };

export const version: string = manifest.version;

// The bundle sits one folder below the package, and this source file two.
const root: string = fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../..' : '..', import.meta.url));

/** A file that ships with the tool. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

/** The program and arguments that start this tool, whatever is on PATH. */
export const selfCommand: [string, string] = [process.execPath, packagePath('bin', 'cross-review.cjs')];
