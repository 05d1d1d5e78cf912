import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Around a table. While that is too wide for it, the keyboard can reach it and scroll. */
export function Scroller({
  kind = "",
  children,
}: {
  kind?: string;
  children: ComponentChildren;
}): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const resizes = new ResizeObserver(() =>
      element.scrollWidth > element.clientWidth
        ? element.setAttribute("tabindex", "0")
        : element.removeAttribute("tabindex"),
    );
    for (const one of [element, ...element.children]) resizes.observe(one);
    return () => resizes.disconnect();
  }, []);
  return (
    <div ref={box} class={`table ${kind}`}>
      {children}
    </div>
  );
}
