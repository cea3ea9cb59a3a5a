/** The first of `0…count` for which `reached` holds. It must then hold for all that follow. */
export function firstWhere(count: number, reached: (index: number) => boolean): number {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
