import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { isExecutable } from './folder.ts';
import { type HookName, hookNames, scriptOf } from './script.ts';
import { removeSection } from './settings.ts';

// A hook manager overwrites scripts, and a new work tree may lack its hooks folder. Hooks in git's config outlast both.
const folderName = 'cross-review-hooks';

function commandOf(name: HookName): string {
  const find = `s=$(git rev-parse --git-common-dir)/${folderName}/${name}; [ -x "$s" ] || return 0`;
  const body =
    name === 'reference-transaction'
      ? `[ "$1" = prepared ] && read -r l && [ "\${l##* }" = ORIG_HEAD ] || return 0; ${find}; echo "$l" | "$s" "$@"`
      : `${find}; "$s" "$@"`;
  return `standby() { ${body}; }; standby`;
}

/** Older versions of git ignore them without a word. */
export async function runsConfigHooks({ git }: Repository): Promise<boolean> {
  const probe = ['-c', 'hook.probe.command=true', '-c', 'hook.probe.event=pre-push'];
  return (await git.ask([...probe, 'hook', 'list', 'pre-push'])) !== null;
}

/** git lists a hook by its bare name only if it would run it. */
export async function standsBy({ git, commonDir }: Repository, name: HookName): Promise<boolean> {
  if (!isExecutable(join(commonDir, folderName, name))) return false;
  return (await git.ask(['hook', 'list', name]))?.split('\n').includes(`cross-review-${name}`) ?? false;
}

/** Leaves standbys for exactly these hooks. */
export async function setStandbys(repository: Repository, names: HookName[]): Promise<void> {
  const folder = join(repository.commonDir, folderName);
  rmSync(folder, { recursive: true, force: true });
  for (const name of hookNames) {
    const section = `hook.cross-review-${name}`;
    if (repository.config.has(`${section}.command`)) await removeSection(repository, section);
    if (!names.includes(name)) continue;
    writeAtomically(join(folder, name), scriptOf(name), { mode: 0o755 });
    await repository.git.text(['config', '--local', `${section}.command`, commandOf(name)]);
    await repository.git.text(['config', '--local', `${section}.event`, name]);
  }
}
