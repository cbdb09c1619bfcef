import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { diffTrees } from '../change/tree-diff.ts';
import type { ChangedFile } from '../core/diff.ts';
import { readBlobs } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { touchesAssertions } from './assertions.ts';
import type { Patch } from './build.ts';
import { changedInManifest } from './manifest.ts';
import { type Edit, folded } from './patch.ts';
import { stepsTo } from './paths.ts';
import { listTree, modes } from './trees.ts';

export const mostFiles = 5;

interface Kind {
  name: string;
  /** Names of files or folders at any depth, in lower case. */
  pattern: RegExp;
  /** It decides what runs on this machine or who reviews it, so not even a confirmed plan opens it. */
  always?: boolean;
}

const anyOf = (...names: string[]): RegExp => new RegExp(`(^|/)(${names.join('|')})(/|$)`);

const hooks: Kind = {
  name: 'a git hook',
  always: true,
  pattern: anyOf(
    '\\.husky|\\.?git-?hooks|\\.hooks|\\.?lefthook[^/]*|\\.pre-commit-(config|hooks)\\.ya?ml|\\.overcommit\\.yml',
    '\\.(huskyrc|lintstagedrc|simple-git-hooks)[^/]*|lint-staged\\.config\\.\\w+',
    '(pre-(commit|push|merge-commit|rebase|receive)|post-(commit|merge|checkout)|(prepare-)?commit-msg)(\\.sh)?',
  ),
};
const ownConfig: Kind = {
  name: "cross-review's config or a program that it runs",
  always: true,
  pattern: anyOf('\\.cross-review(\\.json)?'),
};
const schema: Kind = {
  name: 'a database schema',
  pattern: anyOf(
    'migrations?|db/(migrate|changelog|schema[^/]*)|alembic|flyway|liquibase',
    '([^/]*[._-])?(schema|structure)\\.(sql|rb)|[^/]*\\.(prisma|ddl|dbml)',
  ),
};
const kinds: Kind[] = [
  hooks,
  ownConfig,
  {
    name: "an agent's config",
    always: true,
    pattern: anyOf(
      '\\.(claude|claude-plugin|codex|gemini|pi|opencode|agents|cursor|windsurf|continue|roo|aider[^/]*)',
      '(claude|agents|gemini)(\\.local|\\.override)?\\.md|\\.(cursor|windsurf|cline)rules|\\.?mcp\\.json|opencode\\.jsonc?',
      '\\.github/(copilot-instructions\\.md|instructions|prompts|agents|skills|hooks)',
    ),
  },
  {
    name: 'CI config',
    pattern: anyOf(
      '\\.(github|gitea|forgejo)/(workflows|actions)|\\.gitlab/ci|\\.(circleci|buildkite|teamcity|tekton|semaphore|ci)',
      '[^/]*\\.gitlab-ci\\.ya?ml|\\.(travis|drone|cirrus|woodpecker)(\\.ya?ml)?|jenkinsfile[^/]*',
      '\\.?(azure-pipelines|bitbucket-pipelines|appveyor|cloudbuild|buildspec|codemagic|bitrise)[^/]*\\.ya?ml',
    ),
  },
  schema,
  // Ignoring a file that is not yet committed would take it, and its findings, out of the review.
  { name: "git's list of files to ignore", pattern: anyOf('\\.gitignore') },
];
const definesTables = /\b(create|alter|drop)\s+(unique\s+)?(table|index|schema)\b/i;

export interface Policy {
  /** The config file, the lanes' programs and the checks' scripts, by absolute path. */
  ownFiles: string[];
  /** Files that a confirmed plan names. */
  named: Set<string>;
}

export interface Guards {
  /** What makes this file a person's to change, such as "CI config". */
  ofPath(path: string): string | undefined;
  /** Each reason to leave the patch for a person. It completes "The patch …". */
  ofPatch(patch: Patch): Promise<string[]>;
}

/** The target need not exist: a patch may be about to create it. */
function targetOf(link: string): string {
  const isLink = lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(dirname(link), readlinkSync(link)) : link;
}

/** Files that are guarded for what points at them, whatever their names. */
async function placesOf(repository: Repository, tree: string, policy: Policy): Promise<Map<string, Kind>> {
  const { git, root, config } = repository;
  const links = [...(await listTree(git, tree))].filter(([, mode]) => mode === modes.link);
  const places: [string, Kind | undefined][] = [
    [resolve(root, config.get('core.hookspath') || '.git/hooks'), hooks],
    ...policy.ownFiles.map((file): [string, Kind] => [file, ownConfig]),
    ...links.map(([path]): [string, Kind | undefined] => [targetOf(join(root, path)), kindByName(path)]),
  ];
  return new Map(
    places.flatMap(([place, kind]) =>
      kind ? [[folded(relative(root, existsSync(place) ? realpathSync(place) : place)), kind]] : [],
    ),
  );
}

function kindByName(path: string): Kind | undefined {
  return kinds.find(({ pattern }) => pattern.test(folded(path)));
}

async function isCommitted({ git, head }: Repository, { path, before }: Edit): Promise<boolean> {
  const [blob] = head ? await readBlobs(git, [`${head}:${path}`]) : [];
  return blob?.toString() === before;
}

/** What in an edit is a person's to change, whatever the file's name. `file` is git's view of it, which sees renames. */
async function reasonWithin(repository: Repository, edit: Edit, file: ChangedFile): Promise<string | undefined> {
  const { path, before, after } = edit;
  if (touchesAssertions({ ...file, path, status: after === null ? 'deleted' : file.status }, before ?? '')) {
    return `changes an existing test's assertions in ${path}`;
  }
  if (file.status === 'deleted' && !(await isCommitted(repository, edit))) {
    return `deletes ${path}, which holds uncommitted work`;
  }
  if (changedInManifest(edit) === 'scripts') return `changes the scripts in ${path}`;
  const isSchema = /\.sql$/i.test(path) && definesTables.test(`${before} ${after}`);
  return isSchema ? `touches ${path}, which is ${schema.name}` : undefined;
}

export async function loadGuards(repository: Repository, tree: string, policy: Policy): Promise<Guards> {
  const places = await placesOf(repository, tree, policy);
  const ofPath = (path: string): string | undefined => {
    const kind = stepsTo(folded(path)).flatMap((step) => places.get(step) ?? [])[0] ?? kindByName(path);
    return kind && (kind.always || !policy.named.has(path)) ? kind.name : undefined;
  };
  const ofPatch = async (patch: Patch): Promise<string[]> => {
    const unnamed = patch.edits.filter(({ path }) => !policy.named.has(path));
    const { files } = await diffTrees(repository.git, patch.from, patch.tree);
    const reasonFor = async (edit: Edit): Promise<string | undefined> => {
      const kind = ofPath(edit.path);
      if (kind) return `touches ${edit.path}, which is ${kind}`;
      if (changedInManifest(edit) === 'hooks') return `changes the hooks in ${edit.path}`;
      const file = files.find(({ oldPath }) => oldPath === edit.path);
      return file && unnamed.includes(edit) ? reasonWithin(repository, edit, file) : undefined;
    };
    const reasons: string[] = [];
    for (const edit of patch.edits) {
      const reason = await reasonFor(edit);
      if (reason) reasons.push(reason);
    }
    const which = policy.named.size > 0 ? 'files that the plan does not name' : 'files';
    const tooMany = `touches ${unnamed.length} ${which}, more than five`;
    return unnamed.length > mostFiles ? [tooMany, ...reasons] : reasons;
  };
  return { ofPath, ofPatch };
}
