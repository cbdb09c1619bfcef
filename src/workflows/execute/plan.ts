import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../../core/collections.ts';
import { UsageError } from '../../core/errors.ts';
import { isCredentialFile } from '../../secrets/credential-files.ts';
import { fileOrText } from '../../system/file-or-text.ts';
import { splitNul } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import type { Resumable } from '../fix/bench.ts';

const limits = { characters: 100_000, terms: 12, related: 8, filesWithTerm: 30 };

/** The file's text if `argument` names a file, else the argument itself. */
export function readPlan(argument: string): string {
  const plan = stripVTControlCharacters(fileOrText(argument)).replace(/\r\n?/g, '\n').trim();
  if (!plan) throw new UsageError('The plan is empty. Give a plan file, or the task as text.');
  if (plan.includes('\0')) throw new UsageError('The plan is not UTF-8 text. Save it as UTF-8.');
  if (plan.length > limits.characters) {
    throw new UsageError(`The plan is over the limit of ${limits.characters} characters. Split it into several.`);
  }
  return plan;
}

/** From lines such as "- **CODEX_SESSION**: `id`". */
export function sessionsIn(plan: string): Resumable {
  const sessions: Resumable = {};
  const line = /(codex|gemini)_session(?:_id)?[*`" \t]{0,9}[:=|：][*`"' \t]{0,9}([a-z\d][\w/-]*)/gi;
  for (const [, name = '', id = ''] of plan.matchAll(line)) {
    if (/^(none|null|tbd|n\/a)$/i.test(id)) continue;
    const backend = name.toLowerCase();
    if ((sessions[backend] ?? id) !== id) {
      throw new UsageError(`The plan gives two ids for ${name.toUpperCase()}_SESSION. Keep one.`);
    }
    sessions[backend] = id;
  }
  return sessions;
}

/** The files that the plan names: by path, by an ending that only one file has, or as a path that is yet to be made. */
export function namedFiles(plan: string, paths: string[], root: string): string[] {
  const known = new Set(paths);
  const byName = groupBy(paths, (path) => posix.basename(path));
  const extensions = new Set(paths.map((path) => posix.extname(path)));
  const words = plan
    .replaceAll(`${root}/`, '')
    .split('`')
    // A name with spaces is whole only between backticks.
    .flatMap((span) => (known.has(span) ? span : span.split(/[\s'"*()[\]<>|,;，。、：（）]+/)))
    .map((word) => word.slice(0, 300).replace(/^(@|\.\/)|[:#].*|[.!?]+$/g, ''));
  const named = [...new Set(words)].flatMap((word) => {
    if (known.has(word)) return word;
    if (!/\.[a-z]\w*$/i.test(word) || /^(\/|~|\.\.)/.test(word)) return [];
    const endings = byName.get(posix.basename(word))?.filter((path) => path.endsWith(`/${word}`)) ?? [];
    if (endings.length > 0) return endings.length === 1 ? endings : [];
    return word.includes('/') || extensions.has(posix.extname(word)) ? word : [];
  });
  return [...new Set(named)].filter((path) => !isCredentialFile(path));
}

/** Other files that mention the plan's identifiers or its files' names, those with the rarest terms first. */
export async function relatedFiles(
  { git }: Repository,
  tree: string,
  plan: string,
  named: string[],
): Promise<string[]> {
  const words = (plan.replace(/^.*_SESSION.*$/gim, '').match(/\w+/g) ?? []).filter(
    (word) => word.length > 3 && word.length < 80,
  );
  const inCode = new Set(plan.match(/(?<=`)\w+|\w{1,80}(?=\()/g));
  const identifiers = words.filter((word) => inCode.has(word) || /[a-z][A-Z]|[a-z]_[a-z]/.test(word));
  const specific = [...named.map((path) => posix.parse(path).name).slice(0, limits.terms / 2), ...identifiers];
  const terms = [...new Set(specific.length > 0 ? specific : words)].slice(0, limits.terms);
  const scores = new Map<string, number>();
  for (const term of terms) {
    const found = splitNul((await git.ask(['grep', '--no-color', '-lzIwF', '-e', term, tree])) ?? '');
    for (const name of found.length <= limits.filesWithTerm ? found : []) {
      const path = name.slice(tree.length + 1);
      scores.set(path, (scores.get(path) ?? 0) + 1 / found.length);
    }
  }
  return [...scores]
    .sort(([, a], [, b]) => b - a)
    .map(([path]) => path)
    .filter((path) => !named.includes(path) && !isCredentialFile(path))
    .slice(0, limits.related);
}
