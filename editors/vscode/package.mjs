// Builds gainsay.vsix for this platform, with the server inside.
// Its one optional argument is a server that is already built.

import { execFileSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

const server = process.argv[2] ? resolve(process.argv[2]) : buildServer();
process.chdir(import.meta.dirname);

rmSync('out', { recursive: true, force: true });
cpSync(server, `out/${basename(server)}`);
for (const licence of ['LICENSE-APACHE', 'LICENSE-MIT'])
  cpSync(`../../${licence}`, `out/${licence}`);

const bundle = (entryPoints, options) =>
  build({
    entryPoints,
    absWorkingDir: import.meta.dirname,
    outdir: 'out',
    bundle: true,
    ...options,
  });
await bundle({ extension: 'src/extension.ts' }, { platform: 'node', external: ['vscode'] });
await bundle([
  { in: 'panel/main.ts', out: 'panel' },
  { in: 'panel/style.css', out: 'panel' },
]);

await createVSIX({
  packagePath: 'gainsay.vsix',
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

/** Cargo says where the program is, which depends on the user's settings. */
function buildServer() {
  const options = ['--release', '--locked', '--message-format=json-render-diagnostics'];
  const output = execFileSync('cargo', ['build', ...options], {
    cwd: import.meta.dirname,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  });
  const messages = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return messages.findLast((message) => message.executable).executable;
}
