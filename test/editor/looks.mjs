// What can only be judged on the screen: contrast, sticky scroll and the timeline's layout.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const SAMPLE = readFileSync('test/samples/etcd-stall/apiserver.log', 'utf8');
/** Their own colours for comments and strings are paler, so there only what we draw is held to it. */
const OTHER_THEMES = ['Quiet Light', 'Solarized Light'];
const THEMES = ['Light Modern', 'Light High Contrast', 'Dark High Contrast', 'Light 2026', 'Dark 2026', 'Dark Modern'];

/** Runs in the page. Gives each text's colour, and its contrast with all that is painted behind it. */
function contrastsOf(elements) {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const over = ([r, g, b, alpha = 1], below) => [r, g, b].map((own, i) => own * alpha + below[i] * (1 - alpha));
  const behind = (element) =>
    element
      ? over(channels(getComputedStyle(element).backgroundColor), behind(element.parentElement))
      : [255, 255, 255];
  const luminance = (rgb) =>
    rgb
      .map((own) => own / 255)
      .map((own) => (own <= 0.04045 ? own / 12.92 : ((own + 0.055) / 1.055) ** 2.4))
      .reduce((sum, own, i) => sum + own * [0.2126, 0.7152, 0.0722][i], 0);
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

export function lookTests({ page, timeline, command, type, goTo, shows, openFolder, openInFolder, drawn }) {
  async function openLog(text) {
    await openFolder({ 'a.log': text });
    await openInFolder('a.log');
    await shows('.codelens-decoration', 'etcd stall');
  }

  return {
    async 'all text has a contrast of 4.5 in every default theme, and a warning is amber'() {
      const lines = SAMPLE.split('\n');
      const others = [
        'W1225 16:26:00.000000   21110 x.go:1] odd thing',
        'E1225 16:26:00.000000   21110 x.go:1] bad thing',
        'I1225 16:26:00.000000   21110 x.go:1] "Said" key="value"',
        '{"level":"warn","ts":"2026-12-25T16:26:01.000Z","caller":"etcdserver/a.go:1","msg":"odd etcd"}',
      ];
      await openLog(
        [
          lines.find((line) => line.includes('Skipping API')),
          ...lines.slice(113, 121),
          ...lines.slice(191, 195),
          ...others,
          '',
        ].join('\n'),
      );
      await drawn(/890 ms/);
      for (const theme of [...OTHER_THEMES, ...THEMES]) {
        await command('Preferences: Color Theme');
        await type(theme);
        await page.waitForTimeout(2000);
        const all = await page.locator('.view-line > span > span').evaluateAll(contrastsOf);
        const totals = all.filter(({ text }) => text.includes('·'));
        assert.ok(totals.length > 0, theme);
        const isOther = OTHER_THEMES.includes(theme);
        const texts = isOther ? totals : all;
        assert.deepEqual(
          texts.filter(({ ratio }) => ratio < 4.5),
          [],
          theme,
        );
        if (isOther) continue;
        const warnings = texts.filter(({ text }) => /odd\s(thing|etcd)/.test(text));
        assert.deepEqual(
          warnings.map(({ colour: [red, green, blue] }) => red > green && green > blue + 60),
          [true, true],
          theme,
        );
      }
    },

    async 'sticky scroll names the run and the phase, and the outline has every phase'() {
      await openLog(SAMPLE);
      await goTo(250);
      const names = () =>
        page
          .locator('.sticky-line-content span')
          .evaluateAll((all) => all.map((own) => getComputedStyle(own, '::before').content).join());
      await page.locator('.sticky-line-content').nth(1).waitFor();
      await page.waitForTimeout(500);
      assert.match(await names(), /kube-apiserver v1\.29\.4.*Running/);
      await goTo(1);
      await command('Go to Symbol in Editor');
      await page.keyboard.type('cache sync');
      await shows('.quick-input-list .monaco-list-row', 'Controllers and cache sync');
      await page.keyboard.press('Escape');
    },

    async 'in a small window the timeline takes keys at once, keeps its selection in sight, and does not shift'() {
      const size = page.viewportSize();
      await page.setViewportSize({ width: 1200, height: 600 });
      try {
        await openLog(SAMPLE);
        await command('Klog Lens: Open Timeline');
        await timeline.locator('#legend', { hasText: 'etcd' }).waitFor();
        const boxes = () => Promise.all(['#lanes', '#call', '#keys'].map((id) => timeline.locator(id).boundingBox()));
        const before = await boxes();
        assert.ok(before[0].y + before[0].height <= before[1].y + 1);
        for (const key of ['ArrowRight', ...Array(6).fill('ArrowDown'), ...Array(6).fill('ArrowUp')]) {
          await page.keyboard.press(key);
          await timeline.locator('#call h2').waitFor();
          await page.waitForTimeout(300);
          const chart = timeline.locator('#chart');
          const y = (await chart.boundingBox()).y + Number(await chart.getAttribute('data-selected-y'));
          assert.ok(y > before[0].y + 18 && y + 11 < before[1].y, `${key} selected a call at ${y}`);
          assert.deepEqual(await boxes(), before);
        }
      } finally {
        await page.setViewportSize(size);
      }
    },
  };
}
