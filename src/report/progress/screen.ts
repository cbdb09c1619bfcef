import { createLogUpdate } from 'log-update';
import type { Row } from './board.ts';
import { frameOf } from './frame.ts';

export interface Screen {
  draw(rows: Row[]): void;
  clear(): void;
}

const [saveCursor, restoreCursor] = ['\x1b7', '\x1b8'];
/** Two free rows below the cursor, so that an Enter does not scroll the screen under the saved place. */
const makeRoom = '\n\n\x1b[2A';

export function createScreen(stream: NodeJS.WriteStream): Screen {
  // The cursor is never hidden, so no way of ending, not even SIGKILL, leaves the terminal without one.
  const update = createLogUpdate(stream, { showCursor: true });
  let tick = 0;
  // The terminal echoes an Enter, which moves the cursor away from the frame that is to be replaced.
  let savedAt: number | undefined;
  const forget = (): void => {
    savedAt = undefined;
  };
  const goBack = (): void => {
    // A longer gap is a Ctrl-Z, and the shell has used the screen since.
    if (savedAt !== undefined && performance.now() - savedAt < 1000) stream.write(restoreCursor);
    forget();
  };
  stream.on('resize', forget);
  return {
    draw(rows) {
      goBack();
      update(frameOf(rows, { columns: stream.columns, colour: stream.hasColors(), tick: tick++ }));
      stream.write(makeRoom + saveCursor);
      savedAt = performance.now();
    },
    clear() {
      goBack();
      update.clear();
    },
  };
}
