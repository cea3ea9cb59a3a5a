import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { BufferText } from '../../server/src/lsp/buffer-text';

const texts = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\n', '\r\n'), maxLength: 12 });
const edits = fc.record({
  kind: fc.constantFrom('append', 'append', 'resend', 'replace', 'whole'),
  text: texts,
  places: fc.tuple(fc.nat(), fc.nat()),
});

test('any edits give the text that a plain document has, and an append gives what was added', () => {
  fc.assert(
    fc.property(texts, fc.array(edits, { maxLength: 12 }), (first, changes) => {
      const buffer = new BufferText(first);
      const plain = TextDocument.create('', '', 0, first);
      for (const { kind, text, places } of changes) {
        const old = plain.getText();
        const [a, b] = places.map((place) => place % (old.length + 1)).sort((x, y) => x - y);
        const lastLine = old.lastIndexOf('\n') + 1;
        const [from, to] = kind === 'replace' ? [a, b] : [kind === 'resend' ? lastLine : old.length, old.length];
        const range = { start: plain.positionAt(from), end: plain.positionAt(to) };
        const change = kind === 'whole' ? { text } : { range, text: kind === 'resend' ? old.slice(from) + text : text };
        const added = buffer.apply(change);
        TextDocument.update(plain, [change], 0);
        expect(buffer.whole).toBe(plain.getText());
        if (kind === 'append' || kind === 'resend') expect(added).toBe(text);
        else if (added !== undefined) expect(old + added).toBe(plain.getText());
      }
    }),
    { numRuns: 500 },
  );
});
