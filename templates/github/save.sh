#!/usr/bin/env bash
# Commits what this run fetched and graded, for the instructor and for the next run.
set -euo pipefail
work="submissions/$ASSIGNMENT"
grades="graded/$ASSIGNMENT"

rm -rf "$work"
tar -xf "$RUNNER_TEMP/fetched.tar" "$work"
mkdir -p "$grades"
if [ -f "$RUNNER_TEMP/graded.tar" ]; then
  # Every folder is the run's to replace, except the decisions made on the marking page.
  find "$grades" -mindepth 1 -maxdepth 1 -type d ! -name review -exec rm -rf {} +
  # The instructor may have edited the decisions during the run: add them, never replace them.
  tar -xf "$RUNNER_TEMP/graded.tar" --exclude "$grades/decisions.*" --exclude "$grades/review" \
    "$grades"
  tar -xf "$RUNNER_TEMP/graded.tar" --skip-old-files "$grades"
elif [ "$GRADING" = success ]; then
  echo "::error::The grade job left no graded.tar. Run 'statgrade workflow' again to restore it."
  exit 1
fi

git add --all --force -- "$work" "$grades"
if git diff --cached --quiet; then
  exit 0
fi
git config user.name statgrade
git config user.email statgrade@example.invalid
git commit --quiet --message "Grade $ASSIGNMENT"

# Through the environment, the token reaches neither a command line nor a file.
credentials=$(printf 'x-access-token:%s' "$GH_TOKEN" | base64 -w0)
export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraHeader"
export GIT_CONFIG_VALUE_0="Authorization: Basic $credentials"
# After a redirect, git would send that header to the new host.
export GIT_CONFIG_KEY_1=http.followRedirects GIT_CONFIG_VALUE_1=false
# GitHub may fail for a moment, and another assignment's run may push at the same one.
for seconds in 0 2 8 30 60; do
  sleep "$seconds"
  if git pull --quiet --rebase origin "$GITHUB_REF_NAME" &&
    git push --quiet origin "HEAD:$GITHUB_REF_NAME"; then
    exit 0
  fi
done
echo "::error::The grades could not be pushed. Let workflows write to $GITHUB_REF_NAME."
exit 1
