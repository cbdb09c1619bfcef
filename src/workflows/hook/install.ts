import { resolve } from 'node:path';
import { lostHooks, setHooks } from '../../hooks/install.ts';
import { hookNames } from '../../hooks/script.ts';
import { readSetting, removeSection, writeSettings } from '../../hooks/settings.ts';
import { selfCommand } from '../../system/package.ts';
import { defaultBranch, findBranch, openRepository, type Repository } from '../../system/repository.ts';
import { protectedBranches, protectionOf, shellPatterns } from './protected.ts';

/** What is left out stays as the last install had it. */
export interface InstallRequest {
  cwd?: string;
  config?: string;
  push?: boolean;
  postCommit?: boolean;
}

/** Returns the lines to print. */
export async function installHooks(request: InstallRequest): Promise<string[]> {
  const repository = await openRepository(request.cwd);
  const config = request.config ? resolve(request.config) : repository.config.get('crossreview.config');
  const protection = await protectionOf({ repository, config });
  const [before, since] = await Promise.all([readSetting(repository, 'hook'), readSetting(repository, 'since')]);
  const asked = { 'reference-transaction': true, 'pre-push': request.push, 'post-commit': request.postCommit };
  const names = hookNames.filter((name) => asked[name] ?? before.includes(name));
  const notes = await setHooks(repository, names);
  const guarded = protectedBranches(repository, protection).map((name) => findBranch(repository, name));
  const tips = [defaultBranch(repository), ...guarded].flatMap((branch) => branch?.tips[0] ?? []);
  await writeSettings(repository, {
    node: [selfCommand[0]],
    script: [selfCommand[1]],
    config: config ? [config] : [],
    protected: shellPatterns(repository, protection),
    since: before.length > 0 ? since : [...new Set(tips)],
    hook: names,
  });
  const branches = protection.patterns.join(', ') || 'no branch, since "protected" is empty,';
  const effects = {
    'reference-transaction': `Merges into ${branches} must pass the gate.`,
    'pre-push': `Pushes to ${branches} must pass the gate.`,
    'post-commit': 'Each commit starts a round in the background.',
  };
  return [...names.map((name) => effects[name]), ...notes];
}

export async function uninstallHooks(cwd?: string): Promise<string[]> {
  const repository = await openRepository(cwd);
  await removeSection(repository, 'crossreview');
  const notes = await setHooks(repository, []);
  const wasOn = repository.config.has('crossreview.hook');
  return [wasOn ? 'The hooks are removed. Stored reviews are kept.' : 'The hooks were not on here.', ...notes];
}

/** Another tool may have overwritten a script or moved the hooks folder, and git says nothing of that. */
export async function hookWarnings(repository: Repository): Promise<string[]> {
  const wanted = await readSetting(repository, 'hook');
  const names = hookNames.filter((name) => wanted.includes(name));
  const lost = names.length > 0 ? await lostHooks(repository, names) : [];
  return lost.map((name) => `The ${name} hook is no longer in place. Run: cross-review hook install`);
}
