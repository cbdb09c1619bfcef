import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/text.ts';
import { isCredentialFile } from '../secrets/credential-files.ts';
import { readIfPresent, userDir } from '../system/files.ts';
import { gitAt, splitNul } from '../system/git.ts';
import { tryLock } from '../system/lock.ts';
import type { Repository } from '../system/repository.ts';

export interface Checkout {
  folder: string;
  release(): void;
}

const keptForMs = 7 * 24 * 3600 * 1000;
const readOnly = 0o444;

/** A bare repository that borrows the real one's objects and none of its config, filters or hooks. */
function prepareGitDir(gitDir: string, { commonDir, objectFormat }: Repository): void {
  for (const folder of ['objects/info', 'refs', 'info']) mkdirSync(join(gitDir, folder), { recursive: true });
  const core = 'repositoryformatversion = 1\nsymlinks = false\nfilemode = false\ntrustctime = false';
  writeFileSync(
    join(gitDir, 'config'),
    `[core]\n${core}\n[checkout]\nworkers = 0\n[extensions]\nobjectformat = ${objectFormat}\n`,
  );
  writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/snapshot\n');
  writeFileSync(join(gitDir, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`);
  writeFileSync(join(gitDir, 'info/attributes'), '* -text -filter -ident -working-tree-encoding\n');
  // Only a killed run leaves this, since the slot is ours.
  rmSync(join(gitDir, 'index.lock'), { force: true });
}

function removeUnused(home: string): void {
  for (const slot of readdirSync(home).map((name) => join(home, name))) {
    const used = statSync(join(slot, 'git/HEAD'), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - used > keptForMs) rmSync(slot, { recursive: true, force: true });
  }
}

async function fill(
  slot: string,
  repository: Repository,
  tree: string,
  masked: Promise<Map<string, string>>,
): Promise<void> {
  const [gitDir, folder, marker] = ['git', 'code', 'tree'].map((name) => join(slot, name)) as [string, string, string];
  const previous = existsSync(folder) ? readIfPresent(marker) : undefined;
  rmSync(marker, { force: true });
  if (!previous) for (const path of [gitDir, folder]) rmSync(path, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  prepareGitDir(gitDir, repository);
  const git = gitAt(gitDir, folder);
  const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const write = async (): Promise<void> => {
    // A partial clone lacks blobs outside the change, and fetching them all could take hours. Their files are left out.
    const partial = [...repository.config.keys()].some((key) => /^remote\..*\.promisor$/.test(key));
    await git.text(['read-tree', '--reset', ...(partial ? [] : ['-u']), tree], { env });
    if (partial) await git.ask(['checkout-index', '-afq'], { env });
    if (previous) await git.text(['clean', '-qffdx'], { env });
  };
  const [listing] = await Promise.all([git.text(['ls-tree', '-r', '-z', '--name-only', tree], { env }), write()]);
  const replacements = await masked;
  for (const path of splitNul(listing)) {
    const [file, text] = [join(folder, path), replacements.get(path)];
    if (isCredentialFile(path) || text !== undefined) rmSync(file, { force: true, recursive: true });
    if (text !== undefined && !isCredentialFile(path)) writeFileSync(file, text);
    const stat = statSync(file, { throwIfNoEntry: false });
    if (stat?.isFile() && (stat.mode & 0o777) !== readOnly) chmodSync(file, readOnly);
  }
  writeFileSync(marker, tree);
}

/**
 * A read-only copy of `tree` for all lanes, without credential files and with `masked` texts in place of the real ones.
 * It is kept and moved from tree to tree, which in a large repository is far quicker than a new one.
 */
export async function checkOut(
  repository: Repository,
  tree: string,
  masked: Promise<Map<string, string>>,
): Promise<Checkout> {
  const home = join(userDir('CACHE'), 'checkouts');
  mkdirSync(home, { recursive: true, mode: 0o700 });
  removeUnused(home);
  for (let n = 0; ; n += 1) {
    const slot = join(home, `${digest(repository.commonDir)}-${n}`);
    const release = tryLock(join(slot, 'lock'));
    if (!release) continue;
    await fill(slot, repository, tree, masked);
    return { folder: join(slot, 'code'), release };
  }
}
