// Real VS Code in a browser: code-server, driven by Chromium.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { chromium, errors } from 'playwright-core';
import which from 'which';
import { codeServer, serve, windowUrl } from '../../scripts/code-server.mjs';

const SETTINGS = {
  'workbench.tips.enabled': false,
  'editor.minimap.enabled': false,
  'git.enabled': false,
  'explorer.compactFolders': false,
};
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

const executablePath = which.sync('chromium', { nothrow: true });

export const hasWorkbench = Boolean(codeServer && executablePath);

/** Starts the editor. `close` ends everything that was started. */
export async function startWorkbench({ settings = {}, vsix, viewport = { width: 1500, height: 950 } }) {
  const { host, stop } = await serve({
    vsix,
    settings: { ...SETTINGS, ...settings },
    flags: ['--disable-workspace-trust'],
  });
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  const context = await browser.newContext({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
  await context.route(
    (url) => url.hostname !== '127.0.0.1' && !url.hostname.endsWith('.vscode-cdn.net'),
    (route) => route.abort(),
  );
  const page = await context.newPage();
  page.setDefaultTimeout(45_000);

  const scratch = mkdtempSync(join(tmpdir(), 'klog-lens-logs-'));

  const quickInput = page.locator('.quick-input-widget input[type=text]:visible');
  const workbench = {
    page,
    quickInput,
    timeline: page.frameLocator('iframe.webview').frameLocator('#active-frame'),
    load: (paths, folder) => page.goto(windowUrl(host, paths, folder)),
    async open(file) {
      await workbench.load({ openFile: file });
      await page.locator('[id$="klogLens.verdict"]').waitFor();
    },
    shows: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    /** A new folder with these files, which goes with the editor. */
    folderOf(files) {
      const folder = mkdtempSync(join(scratch, 'logs-'));
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), content);
      }
      return folder;
    },
    /** A window of its own on a folder, which a reload comes back to. */
    async openFolder(files) {
      const folder = workbench.folderOf(files);
      await workbench.load({}, folder);
      await page.locator('.explorer-item').first().waitFor();
      return folder;
    },
    explorerItem: (name) => page.locator('.explorer-item', { has: page.getByText(name, { exact: true }) }),

    openInFolder: (name) => workbench.explorerItem(name).dblclick(),

    /** Waits until what is drawn before the text, which is no text of the page, matches. */
    drawn: (pattern, selector = '.editor-instance .view-line span') =>
      page.waitForFunction(
        ([all, source]) => {
          const contents = Array.from(
            document.querySelectorAll(all),
            (own) => getComputedStyle(own, '::before').content,
          );
          return new RegExp(source).test(
            contents
              .filter((own) => own !== 'none')
              .join()
              .replaceAll('\u00a0', ' '),
          );
        },
        [selector, pattern.source],
      ),

    async openRecordsOf(name) {
      await workbench.command('Klog Lens: Show Findings');
      const finding = page.getByRole('treeitem', { name, level: 1 }).first();
      await finding.hover();
      await finding.getByRole('button', { name: 'Show the Records of This Finding' }).click();
    },
    /** In a new window the menu lacks the extensions' items for a moment. */
    async fromExplorer(names, title) {
      const rows = [names].flat().map(workbench.explorerItem);
      const item = page.locator('.action-menu-item', { hasText: title });
      for (let tries = 0; tries < 60 && !(await item.isVisible()); tries++) {
        await page.keyboard.press('Escape');
        for (const row of rows.length > 1 ? rows : [])
          await row.click({ modifiers: row === rows[0] ? [] : ['Control'] });
        await rows[0].click({ button: 'right' });
        await page.waitForTimeout(700);
      }
      await item.click();
    },
    async reload() {
      await Promise.all([page.waitForEvent('load'), workbench.command('Developer: Reload Window')]);
    },
    async type(text) {
      await quickInput.fill(text);
      await page.waitForTimeout(500);
      await page.keyboard.press('Enter');
    },
    /** A command is missing until its extension or its context is there, and the palette then offers a similar one. */
    async command(title) {
      const label = page
        .locator('.quick-input-list .label-name:visible', { hasText: new RegExp(`^${title}\\W*$`) })
        .first();
      for (let tries = 0; tries < 60; tries++) {
        await page.keyboard.press('F1');
        try {
          await quickInput.fill(`>${title}`, { timeout: 5000 });
        } catch (error) {
          // An editor that takes the focus late closes the palette.
          if (!(error instanceof errors.TimeoutError)) throw error;
        }
        await page.waitForTimeout(500);
        const isClicked =
          (await label.isVisible()) &&
          (await label.click({ timeout: 3000 }).then(
            () => true,
            () => false,
          ));
        if (isClicked) return;
        await page.keyboard.press('Escape');
      }
      throw new Error(`the palette has no "${title}"`);
    },
    async goTo(line, column = 1) {
      await page.keyboard.press('Control+g');
      await workbench.type(`:${line}:${column}`);
    },
    async close() {
      await browser.close();
      stop();
      rmSync(scratch, { recursive: true });
    },
  };
  return workbench;
}
