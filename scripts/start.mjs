// Builds the extension and opens the sample log with it, in a profile that leaves the user's own untouched.
import { execSync, spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import which from 'which';

const SAMPLE = resolve('test/samples/etcd-stall/apiserver.log');
const VSIX = resolve('klog-lens.vsix');
const SETTINGS = {
  'workbench.startupEditor': 'none',
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
};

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

function openInBrowser(command) {
  const home = mkdtempSync(join(tmpdir(), 'klog-lens-start-'));
  process.on('exit', () => rmSync(home, { recursive: true, force: true }));
  mkdirSync(join(home, 'User'));
  writeFileSync(join(home, 'User/settings.json'), JSON.stringify(SETTINGS));
  const profile = [
    '--config',
    join(home, 'config.yaml'),
    '--user-data-dir',
    home,
    '--extensions-dir',
    join(home, 'extensions'),
    '--disable-telemetry',
    '--disable-update-check',
  ];
  if (spawnSync(command, [...profile, '--install-extension', VSIX]).status !== 0) return false;
  const server = spawn(command, [...profile, '--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill());
  server.stdout.on('data', (chunk) => {
    const host = /listening on http:\/\/([^/\s]+)/.exec(chunk)?.[1];
    const payload = encodeURIComponent(JSON.stringify([['openFile', `vscode-remote://${host}${SAMPLE}`]]));
    if (host)
      console.log(
        `Open this in your browser, and press Ctrl+C here when you are done:\nhttp://${host}/?ew=true&payload=${payload}`,
      );
  });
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
  if (onPath('code-server')) return openInBrowser(onPath('code-server'));
  const build = hasDisplay && (await downloaded());
  return Boolean(build) && openDesktop(build);
}

execSync('npm run package', { stdio: ['ignore', 'ignore', 'inherit'] });
if (!(await openEditor())) {
  console.log('No VS Code could be started, so here is the sample in the terminal.\n');
  spawnSync(process.execPath, ['dist/cli.js', 'report', SAMPLE], { stdio: 'inherit' });
  console.log(`\nThe extension is ${VSIX}\nInstall it with "Extensions: Install from VSIX…".`);
}
