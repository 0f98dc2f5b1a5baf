/** A sentence that links a pull request and says how it stands. */

import type { Schemas } from "../api/types";

const SAYS = {
  draft: "is a draft.",
  ready: "is under review.",
  merged: "was merged.",
  closed: "was closed without being merged.",
};

export function PullRequestLink({ pull }: { pull: Schemas["PullRequestLink"] }) {
  return (
    <>
      <a href={pull.url} target="_blank" rel="noreferrer">
        Pull request #{pull.number}
      </a>{" "}
      {SAYS[pull.state]}
    </>
  );
}
