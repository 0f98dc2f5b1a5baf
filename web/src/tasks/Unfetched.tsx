/** Says that something is loading, or why it is missing. A passing failure offers a retry. */

import { ApiError, explain } from "../api/client";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Loading } from "../ui/Spinner";
import type { Fetched } from "./useFetched";

export function Unfetched({ of: { value, error, retry } }: { of: Fetched<unknown> }) {
  if (!error) return value ? null : <Loading />;
  const lasting = error instanceof ApiError && !error.passing && error.status < 500;
  const again = (
    <Button small onClick={retry}>
      Retry
    </Button>
  );
  return (
    <Notice tone="warning" actions={lasting ? null : again}>
      {explain(error)}
    </Notice>
  );
}
