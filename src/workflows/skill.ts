import { existsSync, realpathSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { digest } from '../core/text.ts';
import { readIfPresent, readInput, writeAtomically } from '../system/files.ts';
import { packagePath } from '../system/package.ts';
import { findRepository } from '../system/repository.ts';

export interface Installation {
  /** Who reads the file, and what to type there. */
  usage: string;
  path: string;
  outcome: 'installed' | 'updated' | 'unchanged' | 'kept' | 'replaced';
  /** Where a replaced file went. */
  backup?: string;
}

const skillFile: string = join('skills', 'cross-review', 'SKILL.md');
const stampLine = /\n<!-- Written by cross-review skill install: \w+ -->\s*$/;

/** The stamp tells an older release's file, which may be replaced, from one that a person has edited. */
function stamped(text: string): string {
  return `${text}\n<!-- Written by cross-review skill install: ${digest(text)} -->\n`;
}

function install(path: string, text: string, force: boolean): Pick<Installation, 'outcome' | 'backup'> {
  // git may have checked a project's copy out with CRLF.
  const present = readIfPresent(path)?.replaceAll('\r\n', '\n').trim();
  if (present === text.trim()) return { outcome: 'unchanged' };
  if (present === undefined || present === stamped(present.replace(stampLine, '')).trim()) {
    // A link into a folder of dotfiles stays a link.
    writeAtomically(present === undefined ? path : realpathSync(path), text);
    return { outcome: present === undefined ? 'installed' : 'updated' };
  }
  if (!force) return { outcome: 'kept' };
  let backup = `${path}.bak`;
  for (let n = 2; existsSync(backup); n++) backup = `${path}.bak${n}`;
  renameSync(path, backup);
  writeAtomically(path, text);
  return { outcome: 'replaced', backup };
}

async function projectRoot(): Promise<string> {
  const repository = await findRepository();
  if (repository) return repository.root;
  throw new UsageError('--project needs a git work tree. Run it in one, or leave it out to install for yourself.');
}

export async function installSkill({ project, force }: { project: boolean; force: boolean }): Promise<Installation[]> {
  const root = project ? await projectRoot() : homedir();
  const claude = (!project && process.env.CLAUDE_CONFIG_DIR) || join(root, '.claude');
  const text = stamped(readInput(packagePath(skillFile)).replaceAll('\r\n', '\n'));
  return [
    { usage: '/cross-review in Claude Code', folder: claude },
    // Both read this folder wherever their own is, and pi warns of a second copy.
    { usage: '$cross-review in Codex, /skill:cross-review in pi', folder: join(root, '.agents') },
  ].map(({ usage, folder }) => {
    const path = resolve(folder, skillFile);
    return { usage, path, ...install(path, text, force) };
  });
}
