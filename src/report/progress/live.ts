import type { Progress } from '../../core/events.ts';
import { ask, someoneIsThere, wrapForTerminal } from './ask.ts';
import { Board } from './board.ts';
import type { Screen } from './screen.ts';
import { sentencesOf } from './sentences.ts';

const frameMilliseconds = 125;

/** A table of the lanes at the foot of the terminal, with everything else printed above it. */
export function liveProgress(): Progress & { close(): void } {
  const board = new Board();
  let screen: Screen | undefined;
  let timer: NodeJS.Timeout | undefined;
  /** Lines held back while a question is on the screen. */
  let held: string[] | undefined;

  const draw = (): void => {
    if (timer && !held) screen?.draw(board.rows());
  };
  const print = (lines: string[]): void => {
    if (held) return void held.push(...lines);
    screen?.clear();
    process.stderr.write(
      lines
        .flatMap(wrapForTerminal)
        .map((line) => `${line}\n`)
        .join(''),
    );
    draw();
  };
  // The first frame loads the libraries, by which time the lanes have started. A quick round never pays for them.
  const tick = async (): Promise<void> => {
    const { createScreen } = await import('./screen.ts');
    screen ??= createScreen(process.stderr);
    draw();
  };
  const stop = (): void => {
    clearInterval(timer);
    timer = undefined;
    screen?.clear();
  };

  return {
    emit(event) {
      if (event.type === 'start') board.reset();
      if (event.type !== 'lane') return print(sentencesOf(event));
      board.update(event);
      // Between runs the screen is given back, so that a caller may print.
      if (board.busy()) timer ??= setInterval(tick, frameMilliseconds).unref();
      else stop();
    },
    async confirm(question, signal) {
      if (!someoneIsThere()) return false;
      screen?.clear();
      const lines: string[] = [];
      held = lines;
      const answer = await ask(question, signal);
      held = undefined;
      print(lines);
      return answer;
    },
    close() {
      stop();
      const lines = held?.splice(0) ?? [];
      held = undefined;
      print(lines);
    },
  };
}
