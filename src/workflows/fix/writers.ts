import type { Settings } from '../../config/settings.ts';
import { UsageError } from '../../core/errors.ts';
import type { Target } from '../../core/lane.ts';
import { targetsOf } from '../../panel/targets.ts';
import { defaultWriters } from '../../panel/writers.ts';

export type Writers = Required<Settings['writers']>;

const everyRole = (target: Target): Writers => ({ frontend: target, backend: target, lead: target });

/** What is configured, then the installed agents. A panel of the user's own programs keeps the code with those. */
export async function chooseWriters({ writers, lanes = [] }: Settings): Promise<Writers> {
  const { frontend, backend, lead } = writers;
  if (frontend && backend && lead) return { frontend, backend, lead };
  const spare = backend ?? frontend ?? lead ?? lanes.flatMap(targetsOf)[0];
  const ownProgramsOnly = lanes.length > 0 && lanes.every((lane) => lane.backend === 'command');
  if (spare && ownProgramsOnly) return { ...everyRole(spare), ...writers };
  try {
    return { ...(await defaultWriters()), ...writers };
  } catch (error) {
    if (!spare || !(error instanceof UsageError)) throw error;
    return { ...everyRole(spare), ...writers };
  }
}
