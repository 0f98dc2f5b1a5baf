"""The Git commands that run inside a checkout. They have no token, and reach no server."""

OUTGOING = "/home/agent/.cache/outgoing.bundle"

# One script runs at a time. None runs a hook, which may be slow and was not asked for.
OPENING = """
set -e
exec 9> /tmp/.checkout.lock
flock 9
git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@" 9>&-; }
refuse() { printf '%s\\n' "$@"; exit 1; }
conflicts() { git -c core.quotePath=false diff --name-only --diff-filter=U; }
"""

KNOWN = """
[ ! -d .git ] || git for-each-ref --format='%(objectname)' \\
  "refs/remotes/origin/$BASE" "refs/remotes/origin/$BRANCH"
"""

RECEIVE = """
[ -d .git ] || git init --quiet --initial-branch="$BRANCH"
[ -z "$BUNDLE" ] || git bundle unbundle "$BUNDLE" > /dev/null
git update-ref "refs/remotes/origin/$BASE" "$BASE_TIP"
[ -z "$BRANCH_TIP" ] || git update-ref "refs/remotes/origin/$BRANCH" "$BRANCH_TIP"
"""

START = """
git config user.name "$AUTHOR"
git config user.email "$ADDRESS"
git config remote.origin.url "$URL"
git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
if ! git rev-parse --quiet --verify HEAD > /dev/null; then
  git reset --quiet --hard "${BRANCH_TIP:-$BASE_TIP}"
elif ! git show-ref --quiet --verify "refs/heads/$BRANCH"; then  # It is a fork's copy.
  git branch "$BRANCH"
  git symbolic-ref HEAD "refs/heads/$BRANCH"
fi
# What the browser downloads may come from behind a sign-in, and must not be committed by accident.
mkdir -p .git/info
[ -n "$(git ls-tree HEAD downloads)" ] || echo /downloads/ >> .git/info/exclude
"""

# It prints how many commits $TIP would bring.
BEFORE_MERGE = """
[ "$(git symbolic-ref --quiet HEAD)" = "refs/heads/$BRANCH" ] ||
  refuse "The checkout is not on $BRANCH. Bring your commits to that branch first."
[ ! -e .git/MERGE_HEAD ] ||
  refuse "A merge is unfinished. Resolve its conflicts and commit first." "$(conflicts)"
git rev-list --count "HEAD..$TIP"
"""

MERGE = """
if ! said=$(git merge --ff --no-edit -m "Merge $NAME into $BRANCH" "$TIP" 2>&1); then
  [ -e .git/MERGE_HEAD ] || refuse "Git could not merge $NAME:" "$said"
  refuse "Merging $NAME left conflicts in:" "$(conflicts)" \\
    "Resolve them, keeping what both sides meant. Test, commit, and then repeat this call."
fi
"""

# It prints a commit that the server lacks and that is no merge, if there is one.
UNPUBLISHED = """
git rev-list -1 --no-merges "refs/heads/$BRANCH" --not $BASE_TIP $BRANCH_TIP
"""

# It prints the commit, and the bundle if the server lacks any of it.
PACK = f"""
git merge-base "$BASE_TIP" "refs/heads/$BRANCH" > /dev/null ||
  refuse "$BRANCH has no history in common with $BASE, so it was not pushed."
git rev-parse "refs/heads/$BRANCH"
if [ -n "$(git rev-list -1 "refs/heads/$BRANCH" --not $BASE_TIP $BRANCH_TIP)" ]; then
  mkdir -p "$(dirname {OUTGOING})"
  git bundle create --quiet {OUTGOING} "refs/heads/$BRANCH" --not $BASE_TIP $BRANCH_TIP
  echo {OUTGOING}
fi
"""

AFTER_PUSH = f"""
rm -f {OUTGOING}
git update-ref "refs/remotes/origin/$BRANCH" "$COMMIT"
git -c core.quotePath=false status --short
"""
