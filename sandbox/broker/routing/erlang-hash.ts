// Which bucket RabbitMQ picks for a key. To give the same queue as it does, this follows Erlang's `phash2` and its
// `exs1024` generator bit for bit.

const GOLDEN_RATIO = 0x9e3779b9;
const BINARY_SEED = 0x08d12e65;
const HASH_MASK = 2 ** 27 - 1;
const BLOCK_BYTES = 12;
const SHIFTS = [
  [13, 8, 13],
  [12, 16, 5],
  [3, 10, 15],
] as const;
const STATE_WORDS = 16;

/** `phash2` of the atoms that a missing or boolean value becomes. */
export const ATOM_HASHES = { undefined: 45_914_356, true: 506_293, false: 7_111_573 };

/** Bob Jenkins's hash of 1996. */
export function hashBytes(bytes: Uint8Array): number {
  if (bytes.length === 0) return BINARY_SEED & HASH_MASK;
  let [a, b, c] = [GOLDEN_RATIO, GOLDEN_RATIO, BINARY_SEED];
  const word = (at: number): number =>
    [0, 1, 2, 3].reduce((sum, index) => sum | ((bytes[at + index] ?? 0) << (8 * index)), 0);
  for (let at = 0; at <= bytes.length; at += BLOCK_BYTES) {
    a += word(at);
    b += word(at + 4);
    c += bytes.length - at < BLOCK_BYTES ? bytes.length + (word(at + 8) << 8) : word(at + 8);
    for (const [first, second, third] of SHIFTS) {
      a = (a - b - c) ^ (c >>> first);
      b = (b - c - a) ^ (a << second);
      c = (c - a - b) ^ (b >>> third);
    }
  }
  return c & HASH_MASK;
}

const low = (bits: number, value: bigint): bigint => BigInt.asUintN(bits, value);

function* uniforms(seed: bigint): Generator<number, never> {
  const part = (factor: bigint): bigint => low(21, (low(21, seed) + 1n) * factor);
  let filler = (part(2_097_131n) << 43n) | (part(2_097_133n) << 22n) | (part(2_097_143n) << 1n) | 1n;
  const state = Array.from({ length: STATE_WORDS }, () => {
    filler ^= filler >> 12n;
    filler ^= low(64, filler << 25n);
    filler ^= filler >> 27n;
    return low(64, filler * 2_685_821_657_736_338_717n);
  }).reverse();
  for (let at = 0; ; at = (at + 1) % STATE_WORDS) {
    const next = (at + 1) % STATE_WORDS;
    const mixed = state[next]! ^ low(64, state[next]! << 31n);
    state[next] = state[at]! ^ (state[at]! >> 30n) ^ mixed ^ (mixed >> 11n);
    yield Number(low(64, state[next] * 1_181_783_497_276_652_981n)) / 2 ** 64;
  }
}

/** Jump consistent hashing: with one more bucket, only the keys that go to it move. */
export function bucketOf(key: number | bigint, buckets: number): number {
  const draws = uniforms(BigInt(key));
  let bucket = 0;
  for (let next = 0; next < buckets; next = Math.trunc((bucket + 1) / draws.next().value)) bucket = next;
  return bucket;
}
