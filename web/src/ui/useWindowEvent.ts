/** Listens on the window for as long as a component is shown. */

import { useLayoutEffect } from "preact/hooks";

export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
  capture = false,
): void {
  useLayoutEffect(() => {
    addEventListener(name, listener, capture);
    return () => removeEventListener(name, listener, capture);
  });
}
