#!/usr/bin/env node
const fs = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { Script } = require('node:vm');

const root = join(__dirname, '..');
const program = join(root, 'dist/cli.cjs');

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

// Compiling the bundle takes longer than starting Node, and Node 20 has no compile cache of its own.
function compile(source) {
  const cache = `${program}.${process.versions.v8}-${process.arch}-${fs.statSync(program).mtimeMs}.cache`;
  const cachedData = attempt(() => fs.readFileSync(cache));
  if (!cachedData) {
    attempt(() => {
      fs.accessSync(join(program, '..'), fs.constants.W_OK);
      const { setFlagsFromString } = require('node:v8');
      setFlagsFromString('--no-lazy');
      const whole = new Script(source, { filename: program });
      setFlagsFromString('--lazy');
      fs.writeFileSync(`${cache}${process.pid}`, whole.createCachedData(), { flush: true });
      fs.renameSync(`${cache}${process.pid}`, cache);
    });
  }
  return new Script(source, { filename: program, cachedData });
}

function start() {
  const source = `(function(require,__filename){${fs.readFileSync(program, 'utf8')}\n})`;
  compile(source).runInThisContext()(createRequire(program), program);
}

/** In a clone, a pull must not leave the old program running. git replaces files, which shows in their folders' times. */
function isBuilt() {
  const builtAt = fs.statSync(program, { throwIfNoEntry: false })?.mtimeMs;
  if (!builtAt || !fs.existsSync(join(root, '.git'))) return Boolean(builtAt);
  const isNewer = (folder) =>
    fs.statSync(folder).mtimeMs > builtAt ||
    fs
      .readdirSync(folder, { withFileTypes: true })
      .some((entry) => entry.isDirectory() && isNewer(`${folder}/${entry.name}`));
  return !['src', 'schemas'].some((name) => isNewer(join(root, name)));
}

// A clone or an install from git has no bundle, and a script that built it would break `npm install -g git+...`.
if (isBuilt()) start();
else {
  import('../scripts/bundle.js')
    .then(({ bundle }) => bundle())
    .then(start, (error) => {
      const remedy = 'In a clone, run npm ci. After a global install, run it once as the user who installed it.';
      console.error(`cross-review: cannot build itself: ${error.message.split('\n')[0]}. ${remedy}`);
      process.exitCode = 2;
    });
}
