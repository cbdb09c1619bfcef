import { type FilePatch, folded, pathOf } from './patch.ts';

export type Domain = 'frontend' | 'backend';

const frontendFile = /\.(jsx|tsx|vue|svelte|astro|html?|css|scss|sass|less|styl)$/;
const frontendScript = /(^|\/)(frontend|client|web|ui|components|pages|hooks|public|static)\/.*\.[cm]?[jt]s$/;
const serverFolder = /(^|\/)(api|server|backend)\//;

export function domainOf(path: string): Domain {
  const name = folded(path);
  return frontendFile.test(name) || (frontendScript.test(name) && !serverFolder.test(name)) ? 'frontend' : 'backend';
}

/** The domains that these files call for. With no files, the backend. */
export function domainsOf(paths: string[]): Domain[] {
  return paths.length === 0 ? ['backend'] : [...new Set(paths.map(domainOf))].sort();
}

/** One draft out of several. Where two writers changed one file, the one whose domain it is wins. */
export function mergeDrafts(drafts: { domain: Domain; files: FilePatch[] }[]): FilePatch[] {
  const owned = new Set(
    drafts.flatMap(({ domain, files }) => files.map(pathOf).filter((path) => domainOf(path) === domain)),
  );
  return drafts.flatMap(({ domain, files }) =>
    files.filter((file) => domainOf(pathOf(file)) === domain || !owned.has(pathOf(file))),
  );
}
