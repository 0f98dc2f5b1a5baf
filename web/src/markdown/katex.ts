/** KaTeX with its stylesheet, as one chunk. */

import "katex/dist/katex.min.css";

export { default } from "katex";
