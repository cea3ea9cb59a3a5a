/** The build compiles `kernel/` into this file, and bundles its bytes. */
declare module '*/kernel.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
