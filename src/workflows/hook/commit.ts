import { isLocked, tryLock, withLock } from '../../system/lock.ts';
import { queueOf, startInBackground, takeOverInBackground } from '../background.ts';
import { findTarget, loadReview, type Request } from '../session/target.ts';
import type { HookContext } from './protected.ts';

/** Waits for the round before it, unless another is waiting already: that one will read these commits too. */
async function takeTurn(request: Request): Promise<void> {
  const { shelf } = await findTarget(request, true);
  const { door, waiting, turn } = queueOf(shelf);
  // Two that try a lock at the same moment may both give way.
  const stopWaiting = await withLock(door, () => tryLock(waiting));
  if (!stopWaiting) return;
  const { runRound } = await import('../round/index.ts');
  await withLock(turn, () => {
    stopWaiting();
    const base = loadReview(shelf)?.snapshot?.givenBase;
    return runRound({ ...request, base, verb: 'gate' }, { emit: () => {}, confirm: async () => false });
  });
}

/** Starts a round on the branch's commits in a process of its own, which closing the terminal does not end. */
export async function reviewCommits({ repository, config }: HookContext, ref: string | undefined): Promise<void> {
  const branch = ref?.replace(/^refs\/heads\//, '') ?? repository.branch;
  if (!branch) return;
  const request = { rev: branch, committed: true, config };
  if (takeOverInBackground()) return takeTurn(request);
  const { shelf } = await findTarget({ ...request, repository }, true);
  if (isLocked(queueOf(shelf).waiting)) return;
  const args = ['hook', 'run', 'post-commit', `refs/heads/${branch}`, ...(config ? ['--config', config] : [])];
  await startInBackground({ ...request, repository }, args);
}
