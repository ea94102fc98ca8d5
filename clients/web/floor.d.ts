// All of ES2023 that Safari 15.4 has.
interface Array<T> {
  findLast(test: (value: T) => unknown): T | undefined;
  findLastIndex(test: (value: T) => unknown): number;
}
