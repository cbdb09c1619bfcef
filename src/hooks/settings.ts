import type { Repository } from '../system/repository.ts';

/** What `hook install` keeps in the clone's git config, where the scripts can read it without Node. */
export interface HookSettings {
  /** The hooks that are on. */
  hook: string[];
  node: string[];
  script: string[];
  /** The `--config` file. */
  config: string[];
  /** Patterns for `sh`, used only when the tool gives no answer. */
  protected: string[];
  /** The tips of the default and protected branches at the first install. */
  since: string[];
}

export async function readSetting({ git }: Repository, key: keyof HookSettings): Promise<string[]> {
  return (await git.ask(['config', '--local', '--get-all', `crossreview.${key}`]))?.split('\n') ?? [];
}

export async function writeSettings(repository: Repository, settings: Partial<HookSettings>): Promise<void> {
  for (const [key, values] of Object.entries(settings)) {
    const before = await readSetting(repository, key as keyof HookSettings);
    const change = (...args: string[]): Promise<string> => repository.git.text(['config', '--local', ...args]);
    // Adding comes first, so that an interrupted write leaves no branch unguarded.
    for (const value of values) if (!before.includes(value)) await change('--add', `crossreview.${key}`, value);
    for (const value of new Set(before)) {
      if (!values.includes(value)) await change('--fixed-value', '--unset-all', `crossreview.${key}`, value);
    }
  }
}

export async function removeSection({ git }: Repository, section: string): Promise<void> {
  await git.ask(['config', '--local', '--remove-section', section]);
}
