import type { JSX } from "preact";

/** The length of `value` among `all`, from a zero line. The number itself must stand beside it. */
export function Bar({ value, all }: { value: number; all: number[] }): JSX.Element {
  const least = Math.min(0, ...all);
  const span = Math.max(0, ...all) - least || 1;
  const share = (length: number): string => `${(100 * length) / span}%`;
  return (
    <svg class="length" aria-hidden="true">
      <rect
        class={value < 0 ? "down" : ""}
        x={share(Math.min(0, value) - least)}
        width={share(Math.abs(value))}
        y="2"
        height="12"
      />
      <line x1={share(-least)} x2={share(-least)} y2="16" />
    </svg>
  );
}
