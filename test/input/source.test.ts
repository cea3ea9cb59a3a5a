import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnsIn, toBytes } from '../../server/src/input/source';

test('a range of bytes has as many columns as its text has UTF-16 units', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', 'µ', '€', '😀') });
  fc.assert(
    fc.property(text, text, text, (before, inside, after) => {
      const [from, to] = [toBytes(before).length, toBytes(before + inside).length];
      expect(columnsIn(toBytes(before + inside + after), from, to)).toBe(inside.length);
    }),
  );
});
