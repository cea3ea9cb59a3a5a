// What is drawn into a log: summaries, folds, the names of phases, the outline and the colours.
import { truncateSync } from 'node:fs';
import { expect } from 'vitest';
import { flattened, form, lineOf, numbered, sample, SAMPLE } from './logs.mjs';
import { test } from './test.mjs';
import { ACTIVE_TAB, CURSOR, eventually, LENS, LINE, SUMMARISED, SUMMARY, VERDICT } from './workbench.mjs';

const LINES = SAMPLE.split('\n');
/** A call within its target, a slow one and a failed one. */
const CALLS = [...LINES.slice(117, 125), ...LINES.slice(250, 254), ''].join('\n');
const FOLDED = '.codicon-folding-collapsed';
/** Their own colours for comments and strings are paler, so there only what we draw is held to it. */
const OTHER_THEMES = ['Quiet Light', 'Solarized Light'];
const THEMES = ['Light Modern', 'Light High Contrast', 'Dark High Contrast', 'Light 2026', 'Dark 2026', 'Dark Modern'];

/** The summaries that end before the minimap, each with its colour. */
const summariesInSight = (page) =>
  page.locator(SUMMARY).evaluateAll((all) =>
    all
      .filter((span) => span.textContent.trim())
      .filter(
        (span) =>
          span.getBoundingClientRect().right <=
          document.querySelector('.editor-instance .minimap').getBoundingClientRect().left,
      )
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .map((span) => ({ text: span.textContent.replaceAll('\u00a0', ' '), colour: getComputedStyle(span).color })),
  );
const textsOf = (summaries) => summaries.map(({ text }) => text).join('');

/** Runs in the page. Gives each text's colour, and its contrast with all that is painted behind it. */
function contrastsOf(elements) {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const over = ([r, g, b, alpha = 1], below) => [r, g, b].map((part, i) => part * alpha + below[i] * (1 - alpha));
  const behind = (element) =>
    element
      ? over(channels(getComputedStyle(element).backgroundColor), behind(element.parentElement))
      : [255, 255, 255];
  const luminance = (rgb) =>
    rgb
      .map((part) => part / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
      .reduce((sum, part, i) => sum + part * [0.2126, 0.7152, 0.0722][i], 0);
  return elements.flatMap((element) =>
    [null, '::before'].flatMap((pseudo) => {
      const style = getComputedStyle(element, pseudo);
      const text = pseudo ? style.content.replace(/^none$/, '') : element.textContent.trim();
      const back = pseudo ? over(channels(style.backgroundColor), behind(element)) : behind(element);
      const colour = over(channels(style.color), back);
      const [dark, light] = [colour, back].map(luminance).sort((a, b) => a - b);
      return text ? { text, colour, ratio: (light + 0.05) / (dark + 0.05) } : [];
    }),
  );
}

test('a folded Trace says what it is, in sight, and in a journal too', async ({
  page,
  openLog,
  openInFolder,
  command,
}) => {
  const journal = CALLS.replace(/^(?=.)/gm, 'Dec 25 16:24:34 control-plane-1 kube-apiserver[21110]: ');
  await openLog({ 'plain.log': CALLS, 'journal.log': journal });
  for (const name of ['plain.log', 'journal.log']) {
    await openInFolder(name);
    await command('Klog Lens: Fold All Traces');
    await eventually(async () => {
      expect(await page.locator(FOLDED).count()).toBe(3);
      const summaries = await summariesInSight(page);
      expect(textsOf(summaries)).toBe(
        '711 ms · etcd · Update leases shop/cart-leader · cart-operator' +
          '2.38 s · etcd · Patch configmaps shop/inventory · inventory-sync' +
          'failed · 5 s · etcd · Update leases shop/cart-leader · cart-operator',
      );
      expect(new Set(summaries.map(({ colour }) => colour)).size).toBe(3);
    });
  }
});

test('a failed and a slow audit event look different from a quick one', async ({ page, openLog, goTo }) => {
  await openLog({ 'audit.log': sample('audit') });
  await goTo(lineOf(sample('audit'), '"code":504'));
  await eventually(async () => {
    const summaries = await summariesInSight(page);
    const colours = [/ 200 · [\d.]+ ms/, / 200 · 2\.45 s/, /failed 504/].map(
      (kind) => summaries.find(({ text }) => kind.test(text)).colour,
    );
    expect(new Set(colours).size).toBe(3);
  });
});

test("with word wrap, a Trace's first row stays clear of the minimap", async ({
  page,
  openLog,
  goTo,
  shows,
  keyboard,
}) => {
  await openLog({ 'a.log': SAMPLE });
  await keyboard.press('Alt+z');
  await goTo(118);
  await shows(SUMMARISED, /·.Update.leases.shop.cart-leader/);
  const { x: edge } = await page.locator('.editor-instance .minimap').boundingBox();
  await eventually(async () => {
    const rights = await page
      .locator(`${LINE} > span`, { hasText: '·' })
      .evaluateAll((all) => all.map((row) => row.getBoundingClientRect().right));
    expect(rights.length).toBeGreaterThan(0);
    expect(Math.max(...rights)).toBeLessThanOrEqual(edge);
  });
});

test(
  'a log that is emptied or truncated loses its summaries and labels',
  async (workbench) => {
    const { page, keyboard, openLog, shows, labels, pathOf, command } = workbench;
    const isBare = () =>
      eventually(async () => {
        expect(await workbench.rows()).toEqual(['']);
        expect([await labels(), await page.locator(LENS).count()]).toEqual(['', 0]);
      });
    await openLog({ 'a.log': CALLS });
    await shows(SUMMARISED, /711.ms/);
    await keyboard.press('Control+a');
    await keyboard.press('Delete');
    await isBare();
    await command('File: Revert File');
    await shows(SUMMARISED, /711.ms/);
    truncateSync(pathOf('a.log'));
    await workbench.noticed(pathOf('a.log'), page.locator(LINE, { hasText: 'END' }), 'hidden');
    await isBare();
  },
  { settings: { 'files.autoSave': 'off' } },
);

test('Fold All Traces opens a log without line breaks as a folded Clean View, where its problems stay', async (workbench) => {
  const { page, openLog, command, shows, tab } = workbench;
  await openLog({ 'flat.log': flattened(CALLS) });
  await shows(SUMMARISED, /711.ms/);
  await command('Klog Lens: Fold All Traces');
  await shows(ACTIVE_TAB, 'flat.log (clean view)');
  await eventually(async () => expect(await page.locator(FOLDED).count()).toBe(3));
  await page.keyboard.press('Control+Shift+M');
  const files = page.locator('.markers-panel .monaco-list-row[aria-level="1"] .label-name');
  await eventually(async () => expect(await files.allTextContents()).toEqual(['flat.log (clean view)']));
  await page.locator('.markers-panel .marker-message-line', { hasText: /^2\.38 s/ }).dblclick();
  await shows(CURSOR, 'Ln 5,');
  await shows(ACTIVE_TAB, 'flat.log (clean view)');
  // The double click may open the view once more, after the first click on the tab.
  await eventually(async () => {
    await tab(/^flat\.log(?! )/).click();
    expect(await files.allTextContents()).toEqual(['flat.log']);
  });
});

test("one pod's fold does not swallow another's Trace", async ({ page, openLog, command, shows, rows, tab }) => {
  await openLog({ 'pods.log': form('kubectl-prefix-interleaved') });
  await command('Klog Lens: Fold All Traces');
  await shows(ACTIVE_TAB, 'pods.log (clean view)');
  await eventually(async () => expect(await page.locator(FOLDED).count()).toBe(2));
  await tab(/^pods\.log(?! )/).click();
  await command('Fold All');
  await shows(ACTIVE_TAB, /^pods\.log(?! )/);
  await eventually(async () => expect((await rows()).filter((row) => row.includes('trace.go'))).toHaveLength(2));
});

test('no hint offers a Clean View that would change nothing', async ({
  page,
  openLog,
  openInFolder,
  command,
  shows,
}) => {
  await openLog({ 'audit.log': sample('audit'), 'grep.txt': form('grep-file-line-headers-only') });
  expect(await page.locator(LENS, { hasText: 'Clean View' }).count()).toBe(0);
  await openInFolder('grep.txt');
  await shows(LENS, 'Open Clean View');
  await command('Klog Lens: Fold All Traces');
  await shows('.notification-toast', 'No Trace block here has steps to fold');
  expect(await page.locator('.notification-toast .monaco-button, .tab:has-text("clean view")').count()).toBe(0);
});

test("a phase's label leaves the stamps in line, and is in sticky scroll, also after a reload", async (workbench) => {
  const { page, openLog, goTo, labels, reload, command, shows } = workbench;
  await openLog({ 'a.log': SAMPLE });
  await eventually(async () => expect(await labels()).toMatch(/Admission and storage/));
  const lefts = await page
    .locator(`${LINE} span span`, { hasText: /^16:24:2/ })
    .evaluateAll((all) => all.map((stamp) => Math.round(stamp.getBoundingClientRect().left)));
  expect(lefts.length).toBeGreaterThan(5);
  expect(new Set(lefts).size).toBe(1);
  await command('Go to Symbol in Editor');
  await page.keyboard.type('cache sync');
  await shows('.quick-input-list .monaco-list-row', 'Controllers and cache sync');
  await page.keyboard.press('Escape');
  await goTo(250);
  const isSticky = () =>
    eventually(async () =>
      expect(await labels('.sticky-line-content span')).toMatch(/kube-apiserver v1\.29\.4.*Running/),
    );
  await isSticky();
  await reload();
  await isSticky();
});

test('a fatal line is not labelled "Running"', async ({ page, openLog, labels, shows }) => {
  await openLog({
    'kube-apiserver.log': 'F1225 16:24:22.000000   21110 hooks.go:203] PostStartHook "a" failed: timed out\n',
  });
  await eventually(async () => expect(await labels()).toMatch(/kube-apiserver/));
  await shows('.breadcrumbs-control', /Crashed|Failed to start/);
  expect((await labels()) + (await page.locator('.breadcrumbs-control').textContent())).not.toMatch(/Running/);
});

test('the outline has the clock on every row, and one row for the Services between two stalls', async ({
  page,
  openLog,
  command,
}) => {
  const services = Array.from(
    { length: 40 },
    (_, i) =>
      `I1225 16:24:${40 + (i >> 2)}.000000   21110 alloc.go:330] "allocated clusterIPs" service="team${i % 7}/s${i}" clusterIPs={"IPv4":"10.96.1.${i}"}`,
  );
  await openLog({ 'a.log': [...LINES.slice(0, 121), ...services, ...LINES.slice(121, 143), ''].join('\n') });
  await page.locator('.pane-header', { hasText: 'work' }).click();
  await command('Explorer: Focus on Outline View');
  await eventually(async () => {
    const rows = await page
      .locator('.monaco-list-row:has(.outline-element)')
      .evaluateAll((all) => all.sort((a, b) => a.offsetTop - b.offsetTop).map((row) => row.textContent));
    expect(rows.slice(-3).map((row) => /stall|40 Services/.exec(row)?.[0])).toEqual(['stall', '40 Services', 'stall']);
    expect(rows.filter((row) => !/16:24:\d\d/.test(row) || /\+\d/.test(row))).toEqual([]);
  });
});

test(
  'all text has a contrast of 4.5 in every default theme, and a warning is amber',
  async ({ page, openLog, shows, command, pick }) => {
    const others = [
      'W1225 16:27:00.000000   21110 x.go:1] odd thing',
      'E1225 16:27:00.000000   21110 x.go:1] bad thing',
      'I1225 16:27:00.000000   21110 x.go:1] "Said" key="value"',
      '{"level":"warn","ts":"2026-12-25T16:27:01.000Z","caller":"etcdserver/a.go:1","msg":"odd etcd"}',
    ];
    await openLog({
      'a.log': [LINES.find((line) => line.includes('Skipping API')), CALLS + others.join('\n'), ''].join('\n'),
    });
    await shows(SUMMARISED, /711.ms/);
    const workbench = page.locator('.monaco-workbench');
    for (const theme of [...OTHER_THEMES, ...THEMES]) {
      const before = await workbench.getAttribute('class');
      await command('Preferences: Color Theme');
      await pick(theme);
      await eventually(async () => {
        expect(await workbench.getAttribute('class'), theme).not.toBe(before);
        const all = await page.locator('.view-line > span > span').evaluateAll(contrastsOf);
        const summaries = all.filter(({ text }) => text.includes('·'));
        expect(new Set(summaries.map(({ colour }) => colour.join())).size, theme).toBe(3);
        const isOther = OTHER_THEMES.includes(theme);
        expect(
          (isOther ? summaries : all).filter(({ ratio }) => ratio < 4.5),
          theme,
        ).toEqual([]);
        const warnings = all.filter(({ text }) => /odd\s(thing|etcd)/.test(text));
        if (!isOther)
          expect(
            warnings.map(({ colour: [red, green, blue] }) => red > green && green > blue + 60),
            theme,
          ).toEqual([true, true]);
      });
    }
  },
  { settings: { 'window.autoDetectColorScheme': false, 'workbench.colorTheme': 'Dark Modern' } },
);

test("a log that is made plain text is plain text, and no colour of the editor's own is changed", async (workbench) => {
  const { page, openLog, labels, command, pick, shows } = workbench;
  await openLog({ 'a.log': CALLS + numbered(0, 3) });
  await shows(SUMMARISED, /711.ms/);
  const hintColour = (element) => getComputedStyle(element).getPropertyValue('--vscode-editorInlayHint-foreground');
  expect(await page.locator('.monaco-workbench').evaluate(hintColour)).toBe('#969696');
  await command('Klog Lens: Show Findings');
  await command('View: Focus Active Editor Group');
  await command('Change Language Mode');
  await pick('Plain Text');
  await page.locator(VERDICT).waitFor({ state: 'hidden' });
  await shows('.welcome-view-content', 'Open a Kubernetes log');
  await eventually(async () => {
    expect([await labels(), await page.locator(SUMMARY).count()]).toEqual(['', 0]);
    expect(await page.locator(`${LINE} span span`).first().evaluate(hintColour)).toBe('#969696');
  });
});
