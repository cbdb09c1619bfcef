import type { Progress } from '../core/events.ts';
import { type OutputOptions, stdoutFormat } from './output.ts';

/** Shows progress while `work` runs, and gives the screen back before anything is printed. */
export async function withProgress<T>(options: OutputOptions, work: (progress: Progress) => Promise<T>): Promise<T> {
  const { createProgress } = await import('../report/progress/index.ts');
  const progress = createProgress(stdoutFormat(options) === 'ndjson' ? 'ndjson' : 'auto');
  try {
    return await work(progress);
  } finally {
    progress.close();
  }
}
