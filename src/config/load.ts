import { dirname, join, resolve } from 'node:path';
import { decode, readIfPresent, readInput, userDir } from '../system/files.ts';
import { readBlobs } from '../system/git.ts';
import { packagePath } from '../system/package.ts';
import { defaultBranch, type Repository } from '../system/repository.ts';
import { committedLayer, type Layer, privateLayer } from './layer.ts';
import { defaultSettings, type Settings } from './settings.ts';

export const committedConfig = '.cross-review.json';
const committedRubrics = '.cross-review/rubrics';
const rubricFiles = { review: 'review.md', plan: 'plan.md', refusals: 'refusals.md' };

export type Rubrics = Record<keyof typeof rubricFiles, string>;

export interface Config {
  settings: Settings;
  rubrics: Rubrics;
  /** Says so when the work tree's config or rubrics are not the ones in force. */
  notes: string[];
}

const withoutCarriageReturns = (text: string): string => text.replaceAll('\r\n', '\n').trim();

async function readCommitted(repository: Repository, trusted: string | undefined): Promise<Map<string, string>> {
  const paths = [committedConfig, ...Object.values(rubricFiles).map((file) => `${committedRubrics}/${file}`)];
  const blobs = trusted
    ? await readBlobs(
        repository.git,
        paths.map((path) => `${trusted}:${path}`),
      )
    : [];
  return new Map(paths.map((path, n) => [path, blobs[n] ? withoutCarriageReturns(decode(blobs[n])) : '']));
}

/**
 * Every layer, later ones winning. The repository's own files come from the commit `trusted`, by default the tip of
 * the default branch, so that a change cannot loosen its own review.
 */
export async function loadConfig(repository: Repository | null, file?: string, trusted?: string): Promise<Config> {
  const committed = repository
    ? await readCommitted(repository, trusted ?? defaultBranch(repository)?.tips[0])
    : new Map<string, string>();
  const folders = repository ? [userDir('CONFIG'), repository.stateDir] : [userDir('CONFIG')];
  const privateFiles = folders.map((folder) => join(folder, 'config.json'));
  const own = (path: string, text: string = readIfPresent(path) ?? ''): Layer =>
    privateLayer(text, path, [dirname(resolve(path)), repository?.root ?? process.cwd()]);
  const [user, clone] = privateFiles.map((path) => own(path));
  const shared = committedLayer(
    committed.get(committedConfig) ?? '',
    `${committedConfig} on the base branch`,
    privateFiles,
  );
  const settings: Settings = { ...defaultSettings };
  for (const layer of [user, shared, clone, file === undefined ? {} : own(file, readInput(file))]) {
    const { concurrency, writers } = settings;
    Object.assign(settings, layer, {
      concurrency: { ...concurrency, ...layer?.concurrency },
      writers: { ...writers, ...layer?.writers },
    });
  }

  const rubric = (name: string): string => {
    const [usersCopy, clonesCopy] = folders.map((folder) => readIfPresent(join(folder, 'rubrics', name))?.trim());
    const override = clonesCopy || committed.get(`${committedRubrics}/${name}`) || usersCopy;
    return withoutCarriageReturns(override || readInput(packagePath('rubrics', name)));
  };
  const notes = [...committed]
    .filter(([path, text]) => text !== withoutCarriageReturns(readIfPresent(join(repository?.root ?? '', path)) ?? ''))
    .map(([path]) => `${path} in the work tree differs from the base branch's copy, which is the one in force.`);
  const { review, plan, refusals } = rubricFiles;
  return { settings, rubrics: { review: rubric(review), plan: rubric(plan), refusals: rubric(refusals) }, notes };
}
