// Builds the extension and opens the sample log with it, in a profile that leaves the user's own untouched.
import { execSync, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import which from 'which';
import { codeServer, serve, windowUrl } from './code-server.mjs';

const SAMPLE = resolve('test/samples/etcd-stall/apiserver.log');
const VSIX = resolve('klog-lens.vsix');

const onPath = (name) => which.sync(name, { nothrow: true });
const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

function openDesktop(command) {
  // Windows starts VS Code through a batch file, which needs a shell and so quotes.
  const shell = process.platform === 'win32';
  const [own, ...args] = [command, `--extensionDevelopmentPath=${resolve('.')}`, SAMPLE].map((part) =>
    shell ? `"${part}"` : part,
  );
  return spawnSync(own, args, { stdio: 'inherit', shell }).status === 0;
}

async function openInBrowser() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
  const { host } = await serve({ vsix: VSIX });
  console.log(
    `Open this in your browser, and press Ctrl+C here when you are done:\n${windowUrl(host, { openFile: SAMPLE })}`,
  );
  return true;
}

/** The downloader leaves rejections unhandled when there is no network. */
async function downloaded() {
  process.on('unhandledRejection', () => undefined);
  return downloadAndUnzipVSCode({ timeout: 5000 }).then(resolveCliPathFromVSCodeExecutablePath, () => undefined);
}

async function openEditor() {
  const desktop = hasDisplay && (onPath('code') ?? onPath('codium'));
  if (desktop) return openDesktop(desktop);
  if (codeServer) return openInBrowser().catch(() => false);
  const build = hasDisplay && (await downloaded());
  return Boolean(build) && openDesktop(build);
}

execSync('npm run package', { stdio: ['ignore', 'ignore', 'inherit'] });
if (!(await openEditor())) {
  console.log('No VS Code could be started, so here is the sample in the terminal.\n');
  spawnSync(process.execPath, ['dist/cli.js', 'report', SAMPLE], { stdio: 'inherit' });
  console.log(`\nThe extension is ${VSIX}\nInstall it with "Extensions: Install from VSIX…".`);
}
