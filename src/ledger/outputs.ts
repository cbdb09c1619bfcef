import { join } from 'node:path';
import { digest } from '../core/text.ts';
import { readIfPresent, writeAtomically } from '../system/files.ts';
import { splitNul } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';

const remembered = 50;
const listOf = ({ stateDir, gitDir }: Repository): string => join(stateDir, 'outputs', digest(gitDir));

/** The reports that this tool wrote into the work tree. Until they are staged they are no part of a change. */
export function ownOutputs(repository: Repository): string[] {
  return splitNul(readIfPresent(listOf(repository)) ?? '');
}

export function noteOutput(repository: Repository, path: string): void {
  const known = ownOutputs(repository);
  if (!known.includes(path)) writeAtomically(listOf(repository), [...known, path].slice(-remembered).join('\0'));
}
