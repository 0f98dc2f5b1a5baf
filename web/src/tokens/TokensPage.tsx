/** Settings, API tokens. */

import { Tokens } from "./Tokens";

export default function TokensPage() {
  return (
    <Tokens title="API tokens" path="tokens/" empty="You have no tokens.">
      A token lets a program use{" "}
      <a href="/api/v1/docs/" target="_blank" rel="noopener">
        the API
      </a>{" "}
      as you.
    </Tokens>
  );
}
