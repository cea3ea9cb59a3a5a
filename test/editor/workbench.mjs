// What a user does in a window, and what they see. Every step waits for a condition, and none for a time.
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { windowUrl } from '../../scripts/code-server.mjs';

export const TIMEOUT_MS = 60_000;
/** For a step that is tried again if it fails. */
const ATTEMPT = { timeout: 4000 };

export const VERDICT = '[id$="klogLens.verdict"]';
export const WARNING = '[id$="klogLens.gone"]';
export const FOLLOW = '[id$="klogLens.follow"]';
export const CURSOR = '[id="status.editor.selection"]';
export const LANGUAGE = '[id="status.editor.mode"]';
export const LENS = '.codelens-decoration a';
export const LINE = '.editor-instance .view-lines > .view-line';
export const ACTIVE_TAB = '.editor-group-container.active .tab.active';
/** The pieces of the summary of a Trace or an audit event, which is an inlay hint. */
export const SUMMARY = `${LINE} span[class*="dyn-rule"]`;
export const SUMMARISED = `${LINE}:has(span[class*="dyn-rule"])`;

/** Runs `attempt` until it no longer throws, and gives its result. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + TIMEOUT_MS; ; await pause(50)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function workbenchOf(page, host, scratch) {
  const { keyboard } = page;
  const quickInput = page.locator('.quick-input-widget input[type=text]:visible');
  const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
  const explorerItem = (name) => page.locator('.explorer-item', { has: page.getByText(name, { exact: true }) });
  const choice = (label) => page.locator('.quick-input-list .label-name:visible', { hasText: label }).first();
  const tab = (title) => page.locator('.tab', { hasText: title }).first();
  /** The folder that the window opens. */
  const folder = join(scratch, 'work');

  function write(files, into = folder) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(into, name)), { recursive: true });
      writeFileSync(join(into, name), content);
    }
  }

  async function load(paths, root) {
    await page.goto(windowUrl(host, paths, root));
    await page.locator('.monaco-workbench .statusbar').waitFor();
    // A reload would open the file again, on top of the tabs that it restores.
    await page.evaluate(() => history.replaceState(null, '', location.href.replace(/&payload=.*/, '')));
  }

  /** A command is missing until its extension or its context is there, and an editor that takes the focus late closes the palette. */
  const command = (title) =>
    eventually(async () => {
      // An open palette keeps its list.
      if (await quickInput.isVisible()) await keyboard.press('Escape');
      await keyboard.press('F1');
      await quickInput.fill(`>${title}`, ATTEMPT);
      await choice(new RegExp(`^${title}\\W*$`)).click(ATTEMPT);
    });

  /** The menu takes no click for a moment after it opens, but always a key. */
  async function fromMenu(title) {
    const item = page.locator('.monaco-menu .action-item', { hasText: title });
    await item.hover(ATTEMPT);
    await item.and(page.locator('.focused')).waitFor(ATTEMPT);
    await keyboard.press('Enter');
  }

  /** Shows the window in a light or a dark theme, its pages too. */
  async function setTheme(colorScheme) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`.monaco-workbench.${colorScheme === 'dark' ? 'vs-dark' : 'vs'}`).waitFor();
    const isDue = (kind) => ![undefined, kind].includes(document.body?.dataset.vscodeThemeKind);
    await eventually(async () => {
      for (const frame of page.frames())
        if (await frame.evaluate(isDue, `vscode-${colorScheme}`)) throw new Error('a page has the other theme');
    });
  }

  /** The window, once two pictures in a row are the same. One that never rests is taken as it is. */
  async function picture() {
    let [earlier, latest] = [undefined, await page.screenshot()];
    for (let tries = 0; tries < 10 && !earlier?.equals(latest); tries++)
      [earlier, latest] = [latest, await page.screenshot()];
    return latest;
  }

  return {
    page,
    keyboard,
    quickInput,
    /** The timeline, a table or the manual: whichever is in sight. */
    frame: page.frameLocator('iframe.webview:visible').frameLocator('#active-frame'),
    folder,
    pathOf: (name) => join(folder, name),
    write,
    load,
    shows,
    explorerItem,
    tab,
    command,
    fromMenu,
    setTheme,
    picture,

    /** Opens a folder of these files. */
    async openFolder(files) {
      write(files);
      await load({}, folder);
      await page.locator('.explorer-item').first().waitFor();
    },
    /** Opens a folder of these files, and the first of them as a log. */
    async openLog(files) {
      write(files);
      await load({ openFile: join(folder, Object.keys(files)[0]) }, folder);
      await page.locator(VERDICT).waitFor();
      await page.locator(LENS).first().waitFor();
    },
    async openInFolder(name) {
      await explorerItem(name).dblclick();
      await shows(ACTIVE_TAB, new RegExp(`^${name}(?! [(+])`));
    },
    /** In a new window the menu lacks the extensions' items for a moment. */
    fromExplorer: (names, title) =>
      eventually(async () => {
        const rows = [names].flat().map(explorerItem);
        await keyboard.press('Escape');
        for (const row of rows.length > 1 ? rows : [])
          await row.click({ modifiers: row === rows[0] ? [] : ['Control'] });
        await rows[0].click({ button: 'right' });
        await fromMenu(title);
      }),
    /** The editor begins to watch a file some time after it opens it, so a changed one is touched until the change shows. */
    noticed: (path, change, state = 'visible') =>
      eventually(async () => {
        utimesSync(path, new Date(), new Date());
        await change.first().waitFor({ state, ...ATTEMPT });
      }),
    /** A late scroll closes a hover, so it is asked for until this part of it shows. */
    hoverShows: (part, text) =>
      eventually(async () => {
        await command('Show or Focus Hover');
        await page.locator(`.monaco-hover ${part}`, { hasText: text }).first().waitFor(ATTEMPT);
      }),
    async closeTab(title) {
      await tab(title).click({ button: 'middle' });
      await tab(title).waitFor({ state: 'detached' });
    },
    reload: () => Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]),

    /** Answers the question that has this title. */
    async answer(title, text) {
      await shows('.quick-input-title', title);
      await quickInput.fill(text);
      await keyboard.press('Enter');
    },
    /** Saves the report where the dialog proposes, and gives it. */
    async exportedReport(name) {
      await command('Klog Lens: Export Report');
      await eventually(async () => {
        if (!(await quickInput.inputValue()).endsWith(name)) throw new Error(`the dialog does not propose ${name}`);
      });
      await keyboard.press('Enter');
      await explorerItem(name).waitFor();
      return readFileSync(join(folder, name), 'utf8');
    },
    /** Picks from the list that has come, or is about to come, in place of the palette. */
    pick: (label) =>
      eventually(async () => {
        if ((await quickInput.inputValue(ATTEMPT)).startsWith('>')) throw new Error('the palette is still open');
        await quickInput.fill(label, ATTEMPT);
        await choice(label).click(ATTEMPT);
      }),
    goTo: (line, column = 1) =>
      eventually(async () => {
        await keyboard.press('Control+g');
        await quickInput.fill(`:${line}:${column}`, ATTEMPT);
        await choice(new RegExp(`line ${line}\\b`)).click(ATTEMPT);
        await page.locator(CURSOR, { hasText: `Ln ${line},` }).waitFor(ATTEMPT);
      }),

    /** The rows in sight, from the top. */
    rows: () =>
      page
        .locator(LINE)
        .evaluateAll((all) =>
          all.sort((a, b) => a.offsetTop - b.offsetTop).map((row) => row.textContent.replaceAll('\u00a0', ' ')),
        ),
    /** The names of runs and phases, which are drawn but are no text of the page. */
    labels: (selector = `${LINE} span`) =>
      page.locator(selector).evaluateAll((all) =>
        all
          .map((span) => getComputedStyle(span, '::before').content)
          .filter((content) => content !== 'none')
          .join()
          .replaceAll('\u00a0', ' '),
      ),
    async copiedReport() {
      await page.evaluate(() => navigator.clipboard.writeText(''));
      await command('Klog Lens: Copy Report');
      return eventually(
        async () =>
          (await page.evaluate(() => navigator.clipboard.readText())) || Promise.reject(new Error('no report')),
      );
    },

    /** Writes PATH-dark.png and PATH-light.png. */
    async screenshots(path) {
      mkdirSync(dirname(path), { recursive: true });
      for (const theme of ['dark', 'light']) {
        await setTheme(theme);
        writeFileSync(`${path}-${theme}.png`, await picture());
      }
    },
  };
}
