import { existsSync, statSync } from 'node:fs';
import { shellWord } from '../core/text.ts';
import { readIfPresent, readInput } from '../system/files.ts';
import { packagePath } from '../system/package.ts';

export const hookNames = ['reference-transaction', 'pre-push', 'post-commit'] as const;
export type HookName = (typeof hookNames)[number];

/** How a script tells a refusal from a crash, which exits 1. */
export const refusedCode = 4;

const marker = '# cross-review hook, version';
const version = 1;

/** The text of a hook, or nothing for a missing file or a dangling link. */
export function hookText(path: string): string {
  return (existsSync(path) && statSync(path).isFile() && readIfPresent(path)) || '';
}

export function isOurs(path: string): boolean {
  return hookText(path).startsWith(`#!/bin/sh\n${marker}`);
}

/**
 * A script holds no path of this machine. `keptFolder` is the name of the folder, beside its own, with the hook that it
 * replaced. Without one it is a standby, which acts only when the hooks folder has lost its script.
 */
export function scriptOf(name: HookName, keptFolder?: string): string {
  const part = (file: string): string => readInput(packagePath('src', 'hooks', 'sh', `${file}.sh`));
  const role = keptFolder ? `standby= kept=\${0%/*}/../${shellWord(keptFolder)}/$hook_name` : 'standby=yes kept=';
  return `#!/bin/sh
${marker} ${version}. Edits are lost at the next install.
# Remove it with: cross-review hook uninstall
# Without the tool, turn it off with: git config --remove-section crossreview
hook_name=${name} refused=${refusedCode}
${role}

${part('common')}
${part(name)}`;
}
